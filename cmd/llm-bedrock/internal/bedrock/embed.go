package bedrock

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"kumi/lib/claude"
	"kumi/lib/exit"
	"kumi/lib/httpapi"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// atOnce bounds the requests of one batch, since Titan takes one text in each.
const atOnce = 4

// embedder is one maker's way to ask for vectors: Converse has none.
type embedder struct {
	batch int
	body  func(texts []string) claude.Object
	// dimensions is its name for that option, and vectors the paths at which a list of them may be.
	dimensions string
	vectors    []string
}

func embedderOf(foundation string) (embedder, error) {
	switch {
	case strings.Contains(foundation, "titan-embed"):
		return embedder{1, func(texts []string) claude.Object {
			return claude.Object{"inputText": texts[0]}
		}, "dimensions", []string{"[embedding]"}}, nil
	case strings.Contains(foundation, "cohere.embed"):
		return embedder{96, func(texts []string) claude.Object {
			// Unless told not to, it drops the end of a long text.
			return claude.Object{"texts": texts, "input_type": "search_document", "truncate": "NONE"}
		}, "output_dimension", []string{"embeddings.float", "embeddings"}}, nil
	}
	return embedder{}, exit.Errorf(exit.Usage, "%s is not one of Titan's or Cohere's embedding models; choose one such as amazon.titan-embed-text-v2:0", foundation)
}

// Embed returns one vector for each text.
func (d *Driver) Embed(ctx context.Context, given wire.Embed, emit rpc.Emit) (wire.Embedded, error) {
	if d.unready != nil {
		return wire.Embedded{}, d.unready
	}
	maker, err := embedderOf(d.foundation(ctx, given.Model))
	if err != nil {
		return wire.Embedded{}, err
	}
	vectors := make([]wire.JSON, len(given.Input))
	var tokens atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for start := 0; start < len(vectors); start += maker.batch {
		end := min(start+maker.batch, len(vectors))
		group.Go(func() error {
			batch := given
			batch.Input = given.Input[start:end]
			return d.embed(ctx, maker, batch, vectors[start:end], &tokens)
		})
	}
	err = group.Wait()
	if tokens.Load() > 0 {
		err = cmp.Or(err, emit("usage", wire.Usage{InputTokens: int(tokens.Load())}))
	}
	return wire.Embedded{Vectors: vectors}, d.account.explain(err)
}

func (d *Driver) embed(ctx context.Context, maker embedder, batch wire.Embed, vectors []wire.JSON, tokens *atomic.Int64) error {
	body := maker.body(batch.Input)
	for name, value := range batch.Params {
		if name == "dimensions" {
			name = maker.dimensions
		}
		body.Set(name, value)
	}
	encoded, err := wire.Encode(body)
	if err != nil {
		return err
	}
	response, err := d.runtime.Send(ctx, "/model/"+escaped(batch.Model)+"/invoke", encoded)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := httpapi.Document(ctx, response.Body)
	if err != nil {
		return err
	}
	counted, _ := strconv.ParseInt(response.Header.Get("X-Amzn-Bedrock-Input-Token-Count"), 10, 64)
	tokens.Add(cmp.Or(counted, answer.Get("inputTextTokenCount").Int()))
	for _, path := range maker.vectors {
		found := 0
		if list := answer.Get(path).Array(); len(list) == len(vectors) {
			for ; found < len(list) && list[found].IsArray(); found++ {
				vectors[found] = wire.JSON(list[found].Raw)
			}
		}
		if found == len(vectors) {
			return nil
		}
	}
	return wire.Failf(wire.KindOther, "the reply does not have a vector for each of %d texts; check the model and its options", len(vectors))
}
