package bedrock

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"kumi/lib/driver"
	"kumi/lib/exit"
	"kumi/lib/httpapi"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Embed returns one vector for each text. Converse has no way to ask, so each maker has its own.
func (d *Driver) Embed(ctx context.Context, given wire.Embed, emit rpc.Emit) (wire.Embedded, error) {
	if d.unready != nil {
		return wire.Embedded{}, d.unready
	}
	e := embedding{ctx, d.runtime, given}
	batches := driver.Batches{Bytes: 8 << 20}
	switch foundation := d.foundation(ctx, given.Model); {
	case strings.Contains(foundation, "titan-embed"):
		batches.Texts, batches.Ask = 4, e.titan
	case strings.Contains(foundation, "cohere.embed"):
		batches.Texts, batches.Ask = 96, e.cohere
	default:
		return wire.Embedded{}, exit.Errorf(exit.Usage, "%s is not one of Titan's or Cohere's embedding models; choose one such as amazon.titan-embed-text-v2:0", foundation)
	}
	embedded, err := batches.Embed(given.Input, emit)
	return embedded, d.account.explain(err)
}

type embedding struct {
	ctx context.Context
	api *httpapi.API
	wire.Embed
}

// titan takes one text a request, so a batch is asked for side by side.
func (e embedding) titan(texts []string) ([]gjson.Result, int, error) {
	vectors, errs := make([]gjson.Result, len(texts)), make([]error, len(texts))
	var total atomic.Int64
	var group sync.WaitGroup
	for i, text := range texts {
		group.Go(func() {
			answer, tokens, err := e.invoke(driver.Object{"inputText": text}, "dimensions")
			vectors[i], errs[i] = answer.Get("embedding"), err
			total.Add(cmp.Or(int64(tokens), answer.Get("inputTextTokenCount").Int()))
		})
	}
	group.Wait()
	return vectors, int(total.Load()), cmp.Or(errs...)
}

func (e embedding) cohere(texts []string) ([]gjson.Result, int, error) {
	// Unless told not to, it drops the end of a long text.
	answer, tokens, err := e.invoke(driver.Object{"texts": texts, "input_type": "search_document", "truncate": "NONE"}, "output_dimension")
	vectors := answer.Get("embeddings")
	if vectors.IsObject() {
		vectors = vectors.Get("float")
	}
	return vectors.Array(), tokens, err
}

// invoke sends body with the options, among which dimensions takes the maker's name for it.
func (e embedding) invoke(body driver.Object, dimensions string) (answer gjson.Result, tokens int, _ error) {
	for name, value := range e.Params {
		if name == "dimensions" {
			name = dimensions
		}
		body.Set(name, value)
	}
	encoded, err := wire.Encode(body)
	if err != nil {
		return answer, 0, err
	}
	response, err := e.api.Send(e.ctx, "/model/"+escaped(e.Model)+"/invoke", encoded)
	if err != nil {
		return answer, 0, err
	}
	defer response.Body.Close()
	tokens, _ = strconv.Atoi(response.Header.Get("X-Amzn-Bedrock-Input-Token-Count"))
	answer, err = httpapi.Document(e.ctx, response.Body)
	return answer, tokens, err
}
