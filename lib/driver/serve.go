package driver

import (
	"context"
	"runtime/debug"

	"github.com/urfave/cli/v3"

	"kumi/lib/rpc"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// Driver is what every driver does. It may also be a Counter and an Embedder.
type Driver interface {
	Init(context.Context, wire.Init, rpc.Emit) (struct{}, error)
	Generate(context.Context, Request, rpc.Emit) (wire.Answer, error)
	Models(context.Context, struct{}, rpc.Emit) (wire.Models, error)
}

// Counter is a driver whose API counts a prompt's tokens.
type Counter interface {
	Count(context.Context, Request, rpc.Emit) (wire.Count, error)
}

// Embedder is a driver whose API makes vectors.
type Embedder interface {
	Embed(context.Context, wire.Embed, rpc.Emit) (wire.Embedded, error)
}

// Serve returns the action that answers llm's requests with d.
func Serve(d Driver) cli.ActionFunc {
	handlers := map[string]rpc.Handler{"init": rpc.Handle(d.Init), "generate": rpc.Handle(d.Generate), "models": rpc.Handle(d.Models)}
	if counter, ok := d.(Counter); ok {
		handlers["count"] = rpc.Handle(counter.Count)
	}
	if embedder, ok := d.(Embedder); ok {
		handlers["embed"] = rpc.Handle(embedder.Embed)
	}
	return func(ctx context.Context, _ *cli.Command) error {
		debug.SetGCPercent(400) // a long prompt would otherwise set off a collection at each copy
		return tool.Serve(ctx, rpc.Server{Handlers: handlers, InOrder: []string{"init"}})
	}
}
