package gemini

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"kumi/lib/driver"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

const (
	batchTexts = 100
	batchBytes = 4 << 20
	// The older models on Vertex take more texts at once, but only 20,000 tokens, of which none is shorter than a byte.
	predictTexts = 250
	predictBytes = 19_000
	// surelyFits is fewer bytes than any embedding model takes tokens.
	surelyFits = 2000
	// counters is how many texts are counted at once.
	counters = 8
)

// embedding is one embed request.
type embedding struct {
	*Driver
	model, path string
	options     object
}

// Embed returns a vector for the whole of each text.
func (d *Driver) Embed(ctx context.Context, r wire.Embed, emit rpc.Emit) (wire.Embedded, error) {
	location, err := d.locate(ctx, r.Model)
	if err != nil {
		return wire.Embedded{}, err
	}
	e := embedding{d, r.Model, location, object{}}
	if d.vertex != nil {
		e.options["autoTruncate"] = false
	}
	for name, value := range r.Params {
		if name == "dimensions" {
			name = "outputDimensionality"
		}
		e.options.Set(camelCase(name), value)
	}
	batches, ask := driver.Batches{Texts: batchTexts, Bytes: batchBytes}, e.onVertex
	switch name := path.Base(r.Model); {
	case d.vertex == nil:
		ask, err = e.onGemini, e.checkLengths(ctx, r.Input, emit)
	case strings.Contains(name, "maas"):
		batches.Texts = 1
	case !strings.Contains(name, "gemini"):
		batches.Texts, batches.Bytes, ask = predictTexts, predictBytes, e.predict
	}
	if err != nil {
		return wire.Embedded{}, err
	}
	batches.Ask = func(texts []string) ([]gjson.Result, int, error) {
		reply, err := ask(ctx, texts)
		if err != nil {
			return nil, 0, err
		}
		return e.vectors(reply)
	}
	return batches.Embed(r.Input, emit)
}

func textContent(text string) content {
	return content{Role: wire.User, Parts: []part{{Text: wire.String(text)}}}
}

func (e embedding) onGemini(ctx context.Context, texts []string) (gjson.Result, error) {
	var requests []object
	for _, text := range texts {
		request := maps.Clone(e.options)
		request["model"], request["content"] = strings.Join(resource(e.model), "/"), textContent(text)
		requests = append(requests, request)
	}
	return e.ask(ctx, e.path+":batchEmbedContents", object{"requests": requests})
}

func (e embedding) onVertex(ctx context.Context, texts []string) (gjson.Result, error) {
	var requests []object
	for _, text := range texts {
		requests = append(requests, object{"content": textContent(text), "embedContentConfig": e.options})
	}
	if len(requests) == 1 {
		return e.ask(ctx, e.path+":embedContent", requests[0])
	}
	return e.ask(ctx, e.path+":batchEmbedContents", object{"requests": requests})
}

func (e embedding) predict(ctx context.Context, texts []string) (gjson.Result, error) {
	each, parameters := object{}, maps.Clone(e.options)
	for option, member := range map[string]string{"taskType": "task_type", "title": "title"} {
		if value, set := parameters[option]; set {
			each[member] = value
			delete(parameters, option)
		}
	}
	var instances []object
	for _, text := range texts {
		each["content"] = text
		instances = append(instances, maps.Clone(each))
	}
	return e.ask(ctx, e.path+":predict", object{"instances": instances, "parameters": parameters})
}

// vectors reads the reply of any of the three methods.
func (e embedding) vectors(reply gjson.Result) (vectors []gjson.Result, tokens int, err error) {
	cut := reply.Get("truncated").Bool()
	for _, one := range slices.Concat(reply.Get("embeddings").Array(), reply.Get("embedding").Array(), reply.Get("predictions.#.embeddings").Array()) {
		statistics := one.Get("statistics")
		vectors, cut = append(vectors, one.Get("values")), cut || statistics.Get("truncated").Bool()
		tokens += int(cmp.Or(statistics.Get("token_count").Int(), statistics.Get("tokenCount").Int()))
	}
	if cut && e.options.Given("autoTruncate") != "true" {
		err = wire.Failf(wire.KindOverflow, "a text is too long for %s, which read only its start; split it", e.model)
	}
	return vectors, cmp.Or(int(reply.Get("usageMetadata.promptTokenCount").Int()), tokens), err
}

// checkLengths counts the tokens of each text that may not fit: the Gemini API
// embeds the start of such a text without a word, and cannot be told not to.
func (e embedding) checkLengths(ctx context.Context, texts []string, emit rpc.Emit) error {
	allowed := e.options.Given("autoTruncate") == "true"
	delete(e.options, "autoTruncate")
	if allowed || !slices.ContainsFunc(texts, func(text string) bool { return len(text) > surelyFits }) {
		return nil
	}
	described, err := e.ask(ctx, e.path, nil)
	if err != nil {
		return err
	}
	limit := cmp.Or(int(described.Get("inputTokenLimit").Int()), surelyFits)
	doubtful := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return len(text) < limit })
	for group := range slices.Chunk(doubtful, counters) {
		failures := make([]error, len(group))
		var counting sync.WaitGroup
		for i, text := range group {
			counting.Go(func() {
				tokens, err := e.count(ctx, e.path, object{"contents": []content{textContent(text)}})
				if failures[i] = err; tokens > limit {
					failures[i] = wire.Failf(wire.KindOverflow, "the text that starts %.30q has %d tokens, and %s takes %d; split it", text, tokens, e.model, limit)
				}
			})
		}
		counting.Wait()
		if err := cmp.Or(cmp.Or(failures...), emit("progress", wire.Text{})); err != nil {
			return err
		}
	}
	return nil
}
