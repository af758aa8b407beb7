package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/settings"
	"kumi/lib/config"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func printSettingsPath(ctx context.Context, cmd *cli.Command) error {
	file, err := settings.Open(cmd.Bool("project"))
	if err != nil {
		return err
	}
	tool.SetData(ctx, "file", file.Path)
	_, err = fmt.Fprintln(cmd.Writer, file.Path)
	return err
}

// valuesOf returns those that count here, or with --project those in its file, the weakest first.
func valuesOf(cmd *cli.Command) ([]config.Value, error) {
	if !cmd.Bool("project") {
		loaded, err := config.Load()
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(loaded.Values, loaded.Overruled), nil
	}
	file, err := settings.Open(true)
	if err != nil {
		return nil, err
	}
	content, err := file.Read()
	if err != nil || len(content) == 0 {
		return nil, err
	}
	if project, err := config.ReadProject(filepath.Dir(file.Path)); err != nil || !project.Trusted() {
		warnOfDistrust(file)
	}
	return file.Values(content)
}

func warnOfDistrust(file *settings.File) {
	term.Warn("%s does not count until the project is trusted; run kumi trust", file.Path)
}

func getSetting(ctx context.Context, cmd *cli.Command) error {
	key, _, err := settings.ParseKey(cmd.Args().First())
	if err != nil {
		return err
	}
	values, err := valuesOf(cmd)
	if err != nil {
		return err
	}
	value := settings.Lookup(values, key)
	if value == nil {
		return fmt.Errorf("%s is not set; run kumi config set %[1]s VALUE", key)
	}
	tool.SetData(ctx, "value", value.Value)
	tool.SetData(ctx, "source", value.Source)
	text, isText := value.Value.(string)
	if !isText {
		text = settings.Literal(value.Value)
	}
	_, err = fmt.Fprintln(cmd.Writer, text)
	return err
}

func listSettings(ctx context.Context, cmd *cli.Command) error {
	values, err := valuesOf(cmd)
	if err != nil {
		return err
	}
	var listing strings.Builder
	listed := []map[string]any{}
	for _, value := range settings.InForce(values) {
		shown := settings.Listed(value)
		masked := !cmd.Bool("show-values") && settings.Literal(shown) != settings.Literal(value.Value)
		if masked {
			value.Value = shown
		}
		fmt.Fprintf(&listing, "%s = %s  # %s\n", value.Key, settings.Literal(value.Value), value.Source)
		listed = append(listed, map[string]any{"key": value.Key.String(), "value": value.Value, "source": value.Source, "masked": masked})
	}
	tool.SetData(ctx, "settings", listed)
	_, err = io.WriteString(cmd.Writer, listing.String())
	return err
}
