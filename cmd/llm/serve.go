package main

import (
	"context"
	"errors"
	"runtime"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/engine"
	"kumi/cmd/llm/internal/route"
	"kumi/cmd/llm/internal/schema"
	"kumi/lib/config"
	"kumi/lib/rpc"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// serve makes wrong settings the answer to each request, so that they reach its sender.
func serve(ctx context.Context, settings *config.Settings, wrongSettings error, wantsPrices bool) error {
	runtime.GOMAXPROCS(1) // handing a request between threads costs more than its work
	models := engine.New(settings)
	defer models.Close()
	models.WantsPrices = wantsPrices
	handlers := map[string]rpc.Handler{
		"generate": rpc.Handle(models.Generate),
		"embed":    rpc.Handle(models.Embed),
		"count": rpc.Handle(func(ctx context.Context, request backend.Request, _ rpc.Emit) (count wire.Count, err error) {
			call, err := models.Prepare(ctx, request)
			if err == nil {
				count.InputTokens, err = models.Count(ctx, call)
			}
			return count, err
		}),
		"schema": rpc.Handle(func(_ context.Context, request wire.Turn, _ rpc.Emit) (struct{}, error) {
			_, err := schema.Compile(request.Schema)
			return struct{}{}, err
		}),
		"resolve": rpc.Handle(func(ctx context.Context, request wire.Resolve, _ rpc.Emit) (wire.Resolved, error) {
			purpose := route.Answers
			if request.Embeds {
				purpose = route.Vectors
			}
			_, model, err := models.Resolve(ctx, request.Model, purpose)
			return wire.Resolved{Model: model}, err
		}),
		"models": rpc.Handle(func(ctx context.Context, request wire.ListModels, _ rpc.Emit) (wire.Models, error) {
			found, failures := findModels(ctx, models, request.Words)
			if len(found) == 0 {
				return wire.Models{}, errors.Join(failures...)
			}
			listed := wire.Models{Models: found}
			for _, failure := range failures {
				listed.Failures = append(listed.Failures, failure.Error())
			}
			return listed, nil
		}),
	}
	if wrongSettings != nil {
		for kind := range handlers {
			handlers[kind] = func(context.Context, rpc.Line, rpc.Emit) (any, error) { return nil, wrongSettings }
		}
	}
	return tool.Serve(ctx, rpc.Server{Handlers: handlers})
}
