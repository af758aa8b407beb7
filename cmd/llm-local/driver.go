package main

import (
	"context"
	"math"
	"os"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm-local/internal/gguf"
	"kumi/cmd/llm-local/internal/keeper"
	"kumi/cmd/llm-local/internal/programs"
	"kumi/cmd/llm-local/internal/weights"
	"kumi/lib/exit"
	"kumi/lib/hub"
	"kumi/lib/rpc"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

type driver struct{ settings wire.Init }

// request is all that is read of one: llm itself puts the rest to the server.
type request struct {
	Model  string               `json:"model"`
	Params map[string]wire.JSON `json:"params"`
}

func serve(ctx context.Context, _ *cli.Command) error {
	var d driver
	return tool.Serve(ctx, rpc.Server{
		Handlers: map[string]rpc.Handler{
			"init": rpc.Handle(d.init), "generate": rpc.Handle(d.generate), "embed": rpc.Handle(d.embed), "models": rpc.Handle(d.models),
		},
		InOrder: []string{"init"},
	})
}

func (d *driver) init(_ context.Context, settings wire.Init, _ rpc.Emit) (struct{}, error) {
	d.settings = settings
	return struct{}{}, nil
}

func (d *driver) generate(ctx context.Context, r request, emit rpc.Emit) (wire.Answer, error) {
	forward, err := d.start(ctx, r.Model, false, emit)
	return wire.Answer{Forward: forward}, err
}

func (d *driver) embed(ctx context.Context, r request, emit rpc.Emit) (wire.Embedded, error) {
	if size, set := r.Params["dimensions"]; set && size.Kind() != 'n' {
		return wire.Embedded{}, exit.Errorf(exit.Usage, "llama-server would ignore the option dimensions; leave it out")
	}
	forward, err := d.start(ctx, r.Model, true, emit)
	return wire.Embedded{Forward: forward}, err
}

func (d *driver) start(ctx context.Context, model string, embeds bool, emit rpc.Emit) (*wire.Forward, error) {
	// Looked up first, so that gigabytes are not downloaded for nothing to run them.
	program, err := programs.Server.Find()
	if err != nil {
		return nil, err
	}
	store := weights.Store{
		Hub:   hub.New(d.settings.Key, d.settings.Offline, math.MaxInt64), // llm gives up once Alive falls silent
		Alive: func() { _ = emit("progress", wire.Text{Text: "getting the weights"}) },
	}
	path, err := store.Get(ctx, model)
	if err != nil {
		return nil, err
	}
	switch pools, err := gguf.Embeds(path); {
	case err != nil:
		return nil, err
	case pools && !embeds:
		return nil, exit.Errorf(exit.Config, "%s makes vectors, and no answers; use it with llm --embed, or choose another model", model)
	case embeds && !pools && os.Getenv("LLAMA_ARG_POOLING") == "":
		return nil, exit.Errorf(exit.Config, "%s makes no vectors; choose an embedding model, such as local/minilm", model)
	}
	socket, err := keeper.Server{Weights: path, Context: d.settings.Context, Embeds: embeds}.Start(ctx, program)
	return &wire.Forward{Socket: socket}, err
}

func (d *driver) models(context.Context, struct{}, rpc.Emit) (wire.Models, error) {
	entries, err := weights.List()
	var models wire.Models
	for _, entry := range entries {
		models.Models = append(models.Models, wire.Model{ID: entry.Name, Embeds: entry.Embeds})
	}
	return models, err
}
