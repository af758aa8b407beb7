package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm/internal/catalogue"
	"kumi/cmd/llm/internal/engine"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// findModels returns the models whose names hold every word, and why some providers gave no list.
func findModels(ctx context.Context, engine *engine.Engine, words []string) ([]wire.Model, []error) {
	if term.InAgent() {
		return engine.AgentsModels(ctx, words)
	}
	router := engine.Router
	sources := router.Sources(strings.Join(words, " "))
	var providers []config.Provider
	for _, source := range sources {
		providers = append(providers, source.Provider)
	}
	if !router.Settings.Offline {
		if err := catalogue.Refresh(ctx, router.Settings, providers...); err != nil {
			term.Warn("sizes and prices may be old or missing: %v", err)
		}
	}
	models, failures := router.Models(ctx, sources, false)
	return slices.DeleteFunc(models, func(model wire.Model) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(strings.ToLower(model.ID), strings.ToLower(word)) })
	}), failures
}

func listModels(ctx context.Context, cmd *cli.Command, models *engine.Engine) error {
	found, failures := findModels(ctx, models, cmd.Args().Slice())
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	tool.SetData(ctx, "models", found)
	var rows strings.Builder
	for _, model := range found {
		input, output := "-", "-"
		if model.Price != nil {
			input, output = price(model.Price.Input), price(model.Price.Output)
		}
		fmt.Fprintf(&rows, "%s\t%s\t%s\t%s\t%s\n", strings.Join(strings.Fields(model.ID), " "), size(model.Context), size(model.MaxOutput), input, output)
	}
	if err := printRows(cmd, rows.String()); err != nil {
		return err
	}
	for _, failure := range failures[:max(0, len(failures)-1)] {
		term.Warn("%v", failure)
	}
	switch {
	case len(failures) > 0:
		return failures[len(failures)-1]
	case len(found) > 0:
		return nil
	case cmd.NArg() > 0:
		return exit.Errorf(exit.Failed, "no model matches %q among the providers that have a key; try a shorter word, or PROVIDER/", strings.Join(cmd.Args().Slice(), " "))
	}
	return exit.Errorf(exit.Config, "no provider has a key, and there is no local model; run kumi key set PROVIDER, or kumi llm-local setup")
}

func printRows(cmd *cli.Command, rows string) error {
	if rows == "" || !term.Watched(os.Stdout) {
		_, err := fmt.Fprint(cmd.Writer, rows)
		return err
	}
	columns := tabwriter.NewWriter(cmd.Writer, 0, 0, 2, ' ', 0)
	_, err := fmt.Fprint(columns, "MODEL\tCONTEXT\tOUTPUT\t$/M IN\t$/M OUT\n"+rows)
	return cmp.Or(err, columns.Flush())
}

func size(tokens int) string {
	if tokens == 0 {
		return "-"
	}
	return strconv.Itoa(tokens)
}

func price(dollars float64) string {
	return strconv.FormatFloat(math.Round(dollars*1e4)/1e4, 'f', -1, 64)
}
