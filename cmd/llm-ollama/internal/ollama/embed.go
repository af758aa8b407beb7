package ollama

import (
	"context"

	"github.com/tidwall/gjson"

	"kumi/lib/driver"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Ollama has no limit of its own. These keep a batch short on a CPU, so that progress shows.
const (
	batchTexts = 64
	batchBytes = 32 << 10
)

// Embed returns a vector for the whole of each text, in a context that grows to hold it.
func (d *Driver) Embed(ctx context.Context, embed wire.Embed, emit rpc.Emit) (wire.Embedded, error) {
	r := newRequest(embed.Model)
	err := r.setParams(embed.Params)
	if err == nil && d.settings.Offline {
		err = d.checkLocal(ctx, r.model)
	}
	if err != nil {
		return wire.Embedded{}, err
	}
	w := &window{driver: d, request: r, size: r.number("num_ctx")}
	if w.size == 0 {
		w.size = d.loadedContext(ctx, r.model)
	}
	return driver.Batches{Texts: batchTexts, Bytes: batchBytes, Ask: func(texts []string) ([]gjson.Result, int, error) {
		reply, err := w.embed(ctx, texts)
		return reply.Get("embeddings").Array(), int(reply.Get("prompt_eval_count").Int()), err
	}}.Embed(embed.Input, emit)
}

func (w *window) embed(ctx context.Context, texts []string) (gjson.Result, error) {
	r := w.request
	r.textBytes = 0
	for _, text := range texts {
		r.textBytes = max(r.textBytes, len(text))
	}
	for {
		body := r.common(w.size)
		body["input"] = texts
		reply, err := w.driver.ask(ctx, "/api/embed", body, r.model)
		if !wire.IsOverflow(err) {
			return reply, err
		}
		if err := w.grow(ctx); err != nil {
			return reply, err
		}
	}
}
