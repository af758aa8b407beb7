package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm-local/internal/keeper"
	"kumi/cmd/llm-local/internal/programs"
	"kumi/cmd/llm-local/internal/weights"
	"kumi/lib/config"
	"kumi/lib/hub"
	"kumi/lib/keys"
	"kumi/lib/meter"
	"kumi/lib/tool"
)

// provider is llm's name for these models.
const provider = "local"

func setup(ctx context.Context, cmd *cli.Command) error {
	settings, err := config.Load()
	if err != nil {
		return err
	}
	wanted := []programs.Program{programs.Server}
	if cmd.Bool("importer") {
		wanted = append(wanted, programs.Importer, programs.Rewriter)
	}
	for _, program := range wanted {
		path, err := program.Install(ctx, settings.Offline)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(cmd.Writer, path); err != nil {
			return err
		}
	}
	return nil
}

func pull(ctx context.Context, cmd *cli.Command) error {
	settings, err := config.Load()
	if err != nil {
		return err
	}
	local, _ := settings.Provider(provider)
	key, err := keys.Find(ctx, local)
	if err != nil {
		return err
	}
	store := weights.Store{Hub: hub.New(key.Value, settings.Offline, tool.Seconds(settings.IdleTimeout)), Alive: func() {}}
	path, err := store.Get(ctx, strings.TrimPrefix(cmd.Args().First(), provider+"/"))
	if err == nil {
		_, err = fmt.Fprintln(cmd.Writer, path)
	}
	return err
}

type listed struct {
	weights.Entry
	State string `json:"state"`
}

func list(ctx context.Context, cmd *cli.Command) error {
	entries, err := weights.List()
	if err != nil {
		return err
	}
	running, err := keeper.Running(ctx)
	if err != nil {
		return err
	}
	for _, path := range running {
		if !slices.ContainsFunc(entries, func(entry weights.Entry) bool { return entry.Path == path }) {
			entries = append(entries, weights.Describe(path, path))
		}
	}
	var models []listed
	table := tabwriter.NewWriter(cmd.Writer, 0, 0, 2, ' ', 0)
	for _, entry := range entries {
		state, size := "available", "-"
		if entry.Path != "" {
			state, size = "downloaded", meter.Size(entry.Size)
		}
		if slices.Contains(running, entry.Path) {
			state = "running"
		}
		entry.Name = provider + "/" + entry.Name
		models = append(models, listed{entry, state})
		fmt.Fprintf(table, "%s\t%s\t%s\n", entry.Name, state, size)
	}
	tool.SetData(ctx, "models", models)
	return table.Flush()
}

func stop(ctx context.Context, _ *cli.Command) error { return keeper.StopAll(ctx) }

func keep(ctx context.Context, cmd *cli.Command) error {
	return keeper.Keep(ctx, cmd.Args().Get(0), cmd.Args().Get(1))
}
