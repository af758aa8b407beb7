package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/settings"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/tool"
)

// changing gives a change its file, and says so if that does not count afterwards.
func changing(change func(context.Context, *cli.Command, *settings.File) error) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		file, err := settings.Open(cmd.Bool("project"))
		if err != nil {
			return err
		}
		if err := change(ctx, cmd, file); err != nil {
			return err
		}
		tool.SetData(ctx, "file", file.Path)
		tool.SetData(ctx, "needs_trust", file.NeedsTrust)
		if file.NeedsTrust {
			warnOfDistrust(file)
		}
		return nil
	}
}

func setSetting(ctx context.Context, cmd *cli.Command, file *settings.File) error {
	value, err := valueToSet(ctx, cmd)
	if err != nil {
		return err
	}
	key, err := file.Set(ctx, cmd.Args().First(), value)
	if err == nil {
		warnOfSaved(file, key)
	}
	return err
}

func valueToSet(ctx context.Context, cmd *cli.Command) (string, error) {
	switch given := cmd.NArg() > 1; {
	case !given && !cmd.Bool("stdin"):
		return "", tool.Usagef(cmd, "VALUE is missing")
	case given && cmd.Bool("stdin"):
		return "", tool.Usagef(cmd, "give VALUE or --stdin, and not both")
	case given:
		return cmd.Args().Get(1), nil
	}
	text, err := input.Prompt{}.Read(ctx)
	return strings.TrimSpace(text), err
}

func addToSetting(ctx context.Context, cmd *cli.Command, file *settings.File) error {
	key, err := file.Add(ctx, cmd.Args().First(), cmd.Args().Get(1))
	if err == nil {
		warnOfSaved(file, key)
	}
	return err
}

func unsetSetting(ctx context.Context, cmd *cli.Command, file *settings.File) error {
	return file.Unset(ctx, cmd.Args().First())
}

// warnOfSaved says why a value that was saved may not do what the user expects.
func warnOfSaved(file *settings.File, key config.Key) {
	if file.NeedsTrust {
		return
	}
	loaded, err := config.Load()
	if err != nil {
		term.Warn("saved, but: %v", err)
		return
	}
	own := slices.IndexFunc(loaded.Values, func(v config.Value) bool { return v.Source == file.Path && v.Key.Shared(key) == len(v.Key) })
	if own < 0 {
		return
	}
	saved := loaded.Values[own]
	if file.Root != "" && settings.HoldsSecret(saved) {
		term.Warn("%s seems to hold a secret; move it to your own settings before you commit the file", key)
	}
	if provider, missing := unknownProvider(loaded, saved); missing {
		term.Warn("saved, but no provider is called %.60q, so this is looked up as a part of a model's name", provider)
	}
	if loaded.Overruled(saved) {
		term.Warn("saved, but it has no effect here: of your settings and the project's, the stricter holds")
	} else if value := settings.Lookup(slices.DeleteFunc(loaded.Values, loaded.Overruled), key); value != nil && value.Source != file.Path && !settings.IsList(key) {
		term.Warn("saved, but %s overrides it here", value.Source)
	}
}

// unknownProvider is no fault, since a model's own name may have a slash, and the provider may be set next.
func unknownProvider(loaded *config.Settings, saved config.Value) (name string, missing bool) {
	if !slices.Contains([]string{"model", "embedding_model", "aliases"}, saved.Key[0]) {
		return "", false
	}
	name, _, hasProvider := strings.Cut(fmt.Sprint(saved.Value), "/")
	_, known := loaded.Provider(name)
	return name, hasProvider && !known
}

func initSettings(ctx context.Context, cmd *cli.Command, file *settings.File) error {
	created, err := file.Init(ctx)
	if err != nil {
		return err
	}
	if !created {
		term.Warn("the file is there already, and is left as it is")
	}
	tool.SetData(ctx, "created", created)
	_, err = fmt.Fprintln(cmd.Writer, file.Path)
	return err
}

func editSettings(ctx context.Context, cmd *cli.Command, file *settings.File) error {
	if !term.HasPerson() {
		return exit.Errorf(exit.Usage, "an editor needs a person at a terminal; use kumi config set")
	}
	changed, err := file.Edit(ctx, cmd.String("from"))
	tool.SetData(ctx, "changed", changed)
	if err == nil && !changed {
		term.Warn("nothing was changed; an editor with a window of its own has to wait, as in VISUAL='code --wait'")
	}
	return err
}
