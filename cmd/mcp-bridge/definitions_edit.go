package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/mcp-bridge/internal/servers"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func editCommand() *cli.Command {
	return &cli.Command{
		Name: "edit", ArgsUsage: "NAME [TARGET…]", Usage: "change a part of a server's definition, and stop it",
		Description: tool.Examples("All else in the entry stays, as do the file's comments. An empty --cwd removes the directory.",
			`mcp-bridge edit tracker --env LOG_LEVEL=debug --unset-env OLD_TOKEN`, `mcp-bridge edit tracker -- uvx tracker-mcp@2`, `mcp-bridge edit docs --disable`),
		Flags: append(draftFlags(),
			&cli.StringSliceFlag{Name: "unset-env", Usage: "remove the variable `NAME`"},
			&cli.StringSliceFlag{Name: "unset-header", Usage: "remove the header `NAME`"},
			&cli.BoolFlag{Name: "disable", Usage: "keep the definition, but leave the server out"},
			&cli.BoolFlag{Name: "enable", Usage: "take that back"},
		),
		Action: editServer,
	}
}

// amendmentOf reads the arguments and options of add or edit.
func amendmentOf(ctx context.Context, cmd *cli.Command) (asked servers.Amendment, err error) {
	var change wire.MCPChange
	if cmd.Bool("stdin") {
		if change, err = readChange(ctx); err != nil {
			return asked, err
		}
	}
	asked = servers.Amendment{
		Draft: servers.Draft{
			Name: cmd.Args().First(), Transport: cmd.String("transport"),
			Env: append(change.Env, cmd.StringSlice("env")...), Headers: append(change.Headers, cmd.StringSlice("header")...),
		},
		UnsetEnv: append(change.UnsetEnv, cmd.StringSlice("unset-env")...), UnsetHeaders: append(change.UnsetHeaders, cmd.StringSlice("unset-header")...),
		Disabled: change.Disabled,
	}
	if cmd.IsSet("cwd") {
		change.Cwd = new(cmd.String("cwd"))
	}
	if change.Cwd != nil {
		asked.Cwd, asked.NoCwd = *change.Cwd, *change.Cwd == ""
	}
	if disable, enable := cmd.Bool("disable"), cmd.Bool("enable"); disable && enable {
		return asked, errors.New("--enable and --disable do not go together")
	} else if disable || enable {
		asked.Disabled = &disable
	}
	// Without --, a command's own options could be taken for these.
	switch target, dashes := cmd.Args().Tail(), slices.Index(os.Args, "--"); {
	case len(target) == 0:
		err = asked.SetTarget(change.Target)
	case len(target) == 1 && (dashes < 0 || strings.HasPrefix(target[0], "http://") || strings.HasPrefix(target[0], "https://")):
		asked.URL = target[0]
	case dashes < 0 || len(os.Args)-dashes-1 < len(target):
		err = errors.New("put -- before the command")
	default:
		asked.Command = target
	}
	return asked, err
}

func readChange(ctx context.Context) (change wire.MCPChange, _ error) {
	text, err := input.Prompt{}.Read(ctx)
	if err != nil {
		return change, err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.DisallowUnknownFields(); decoder.Decode(&change) != nil || decoder.More() { // its words could quote a token
		return change, errors.New("stdin is not one JSON object of target, cwd, env, headers, unset_env, unset_headers and disabled")
	}
	return change, nil
}

func editServer(ctx context.Context, cmd *cli.Command) error {
	if cmd.NArg() == 1 && !slices.ContainsFunc(cmd.Flags, func(flag cli.Flag) bool { return flag.IsSet() && flag.Names()[0] != "project" }) {
		return tool.Usagef(cmd, "say what to change")
	}
	asked, err := amendmentOf(ctx, cmd)
	if err != nil {
		return tool.Usagef(cmd, "%v", err)
	}
	var saved *servers.File
	store, inForce, err := changeServer(ctx, cmd, func(store servers.Store, file *servers.File) error {
		saved = file
		if err := file.Amend(asked, store); err != nil {
			return exit.Errorf(max(exit.Usage, exit.Status(err)), "%w", err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	entry, _ := saved.Entry(asked.Name)
	_, err = fmt.Fprintf(cmd.Writer, "changed %s in %s: %s\n", entry.Name, store.Path, entry.Target())
	warnOfSecret(store, entry)
	if reportStore(ctx, store, inForce); inForce && !entry.Disabled() {
		warnIfUnusable(saved, entry.Name)
	}
	return errors.Join(err, stopRemoved(ctx, store, entry.Name))
}

func listDefinitions(ctx context.Context, cmd *cli.Command) error {
	settings, err := config.Load()
	if err != nil {
		return err
	}
	all, err := servers.Definitions(settings)
	if err != nil {
		return err
	}
	tool.SetData(ctx, "servers", all)
	var rows strings.Builder
	for _, server := range all {
		scope, state := "user", "enabled"
		if server.Project {
			scope = "project"
		}
		if server.Disabled {
			state = "disabled"
		} else if server.Error != "" {
			state = "unusable"
			defer term.Warn("%s", server.Error)
		}
		fmt.Fprintf(&rows, "%s\t%s\t%s\t%s\n", server.Name, scope, state, server.Target)
	}
	_, err = fmt.Fprint(cmd.Writer, rows.String())
	return err
}
