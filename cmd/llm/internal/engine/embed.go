package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"kumi/cmd/llm/internal/route"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/tokens"
	"kumi/lib/wire"
)

// One request holds no more texts than every provider takes, nor more bytes
// than could pass OpenAI's limit of 300,000 tokens.
const (
	EmbedBatch      = 96
	EmbedBatchBytes = 250_000
)

// Embed returns one vector for each text, and asks for them in batches.
func (e *Engine) Embed(ctx context.Context, request wire.Embed, emit rpc.Emit) (wire.Embedded, error) {
	if i := slices.IndexFunc(request.Input, func(text string) bool { return strings.TrimSpace(text) == "" }); i >= 0 {
		return wire.Embedded{}, exit.Errorf(exit.Usage, "text %d is empty, and has no vector; leave it out", i+1)
	}
	provider, model, err := e.Resolve(ctx, request.Model, route.Vectors)
	if err != nil {
		return wire.Embedded{}, err
	}
	if e.agent != nil {
		var embedded wire.Embedded
		err = e.payByAgent(ctx, "embed", request, &embedded, model, estimateOf(request), emit)
		return embedded, err
	}
	way, err := e.Router.Open(ctx, provider)
	if err != nil {
		return wire.Embedded{}, err
	}
	embedded := wire.Embedded{Model: model.ID, Vectors: []wire.JSON{}}
	for rest := request.Input; len(rest) > 0; {
		// The provider's params are left out: they are for answers, and would be refused.
		batch := wire.Embed{Model: ownName(model), Input: wire.FirstBatch(rest, EmbedBatch, EmbedBatchBytes), Params: maps.Clone(request.Params)}
		err := e.retrying(ctx, emit, func() *wire.Failure {
			vectors, err := e.embedBatch(ctx, way, model, batch, emit)
			if err != nil {
				return way.Explain(err)
			}
			embedded.Vectors = append(embedded.Vectors, vectors...)
			return nil
		})
		if err != nil {
			return wire.Embedded{}, err
		}
		rest = rest[len(batch.Input):]
	}
	return embedded, nil
}

func (e *Engine) embedBatch(ctx context.Context, way *route.Route, model wire.Model, batch wire.Embed, emit rpc.Emit) ([]wire.JSON, error) {
	ctx, cancel := e.withIdleTimeout(ctx)
	defer cancel()
	var sent delivery
	vectors, usage, err := way.Embed(sent.watch(ctx), batch)
	if usage != nil || sent.billed(ctx, err) {
		err = cmp.Or(err, e.account(model, usage, estimateOf(batch), emit))
	}
	if err != nil {
		return nil, err
	}
	whole := len(vectors) == len(batch.Input)
	for i := range vectors {
		whole = whole && vectors[i].Compact() == nil && isVector(vectors[i])
	}
	if !whole {
		return nil, wire.Failf(wire.KindOther, "the reply does not hold one vector for each of the %d texts; check that %s is an embedding model", len(batch.Input), batch.Model)
	}
	return vectors, nil
}

func estimateOf(request wire.Embed) func() wire.Usage {
	return func() wire.Usage { return wire.Usage{InputTokens: tokens.Estimate(strings.Join(request.Input, " "))} }
}

func isVector(compact wire.JSON) bool {
	return len(compact) > len("[]") && compact.Kind() == '[' && !strings.ContainsAny(string(compact[1:]), `[{"ntf`)
}
