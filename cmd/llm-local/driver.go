package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm-local/internal/hub"
	"kumi/cmd/llm-local/internal/keeper"
	"kumi/cmd/llm-local/internal/programs"
	"kumi/cmd/llm-local/internal/weights"
	"kumi/lib/rpc"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

type driver struct{ settings wire.Init }

// generateRequest is all that is read of the request: llm itself puts the rest to the server.
type generateRequest struct {
	Model string `json:"model"`
}

func serve(ctx context.Context, _ *cli.Command) error {
	var d driver
	return tool.Serve(ctx, rpc.Server{
		Handlers: map[string]rpc.Handler{"init": rpc.Handle(d.init), "generate": rpc.Handle(d.generate), "models": rpc.Handle(d.models)},
		InOrder:  []string{"init"},
	})
}

func (d *driver) init(_ context.Context, settings wire.Init, _ rpc.Emit) (struct{}, error) {
	d.settings = settings
	return struct{}{}, nil
}

func (d *driver) generate(ctx context.Context, request generateRequest, emit rpc.Emit) (wire.Answer, error) {
	// Looked up first, so that gigabytes are not downloaded for nothing to run them.
	program, err := programs.Server.Find()
	if err != nil {
		return wire.Answer{}, err
	}
	store := weights.Store{
		Hub:   hub.New(d.settings.Key, d.settings.Offline),
		Alive: func() { _ = emit("progress", wire.Text{Text: "getting the weights"}) },
	}
	path, err := store.Get(ctx, request.Model)
	if err != nil {
		return wire.Answer{}, err
	}
	socket, err := keeper.Server{Weights: path, Context: d.settings.Context}.Start(ctx, program)
	return wire.Answer{Forward: &wire.Forward{Socket: socket}}, err
}

func (d *driver) models(context.Context, struct{}, rpc.Emit) (wire.Models, error) {
	entries, err := weights.List()
	var models wire.Models
	for _, entry := range entries {
		models.Models = append(models.Models, wire.Model{ID: entry.Name})
	}
	return models, err
}
