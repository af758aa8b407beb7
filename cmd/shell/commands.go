package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/urfave/cli/v3"

	"kumi/cmd/shell/internal/named"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func words(cmd *cli.Command) string { return strings.Join(cmd.Args().Slice(), " ") }

func run(ctx context.Context, cmd *cli.Command) error {
	return request(ctx, cmd, wire.ShellRun, wire.ShellRequest{Command: words(cmd)})
}

func wait(ctx context.Context, cmd *cli.Command) error {
	return request(ctx, cmd, wire.ShellWait, wire.ShellRequest{})
}

func send(ctx context.Context, cmd *cli.Command) error {
	typed := words(cmd)
	for _, name := range cmd.StringSlice("key") {
		key, err := named.Key(name)
		if err != nil {
			return tool.Usagef(cmd, "%v", err)
		}
		typed += key
	}
	if !cmd.IsSet("key") && !cmd.Bool("no-enter") {
		typed += "\n"
	}
	return request(ctx, cmd, wire.ShellInput, wire.ShellRequest{Input: typed})
}

func request(ctx context.Context, cmd *cli.Command, kind string, body wire.ShellRequest) error {
	shell := named.Shell(cmd.String("name"))
	body.Timeout = cmd.Float("timeout")
	result, err := shell.Do(ctx, kind, body, cmd.Writer, cmd.ErrWriter)
	if err != nil {
		return err
	}
	tool.SetData(ctx, "state", result.State)
	tool.SetData(ctx, "status", result.Status)
	tool.SetData(ctx, "dir", result.Dir)
	tool.SetData(ctx, "notes", result.Notes)
	for _, note := range result.Notes {
		term.Warn("%s", note)
	}
	switch {
	case result.State == wire.Waiting:
		err = fmt.Errorf("the command is waiting for input; answer with %s TEXT", shell.Command("send"))
	case result.State == wire.Running:
		err = fmt.Errorf("the command is still running; keep waiting with %s, or end it with %s --key ctrl-c", shell.Command("wait"), shell.Command("send"))
	case *result.Status != 0:
		err = exit.Quietly(*result.Status)
	}
	if result.Cut {
		term.Warn("the output is incomplete: more came between two calls than could be kept; use a longer --timeout, or redirect the output to a file")
		if err == nil {
			err = exit.Quietly(exit.Failed)
		}
	}
	return err
}

func list(ctx context.Context, cmd *cli.Command) error {
	shells, err := named.List(ctx)
	tool.SetData(ctx, "shells", shells)
	for _, shell := range shells {
		if _, err := fmt.Fprintf(cmd.Writer, "%s\t%s\t%s\n", shell.Name, shell.State, shell.Dir); err != nil {
			return err
		}
	}
	return err
}

func stop(ctx context.Context, cmd *cli.Command) error {
	byFlag, byArgument := cmd.IsSet("name"), cmd.Args().Present()
	switch {
	case byFlag && byArgument, cmd.Bool("all") && (byFlag || byArgument):
		return tool.Usagef(cmd, "give one of NAME, --name and --all")
	case byArgument:
		return named.Shell(cmd.Args().First()).Stop(ctx)
	case !cmd.Bool("all"):
		return named.Shell(cmd.String("name")).Stop(ctx)
	}
	shells, err := named.List(ctx)
	failures := make([]error, len(shells))
	var stopping sync.WaitGroup
	for i, shell := range shells {
		stopping.Go(func() { failures[i] = shell.Name.Stop(ctx) })
	}
	stopping.Wait()
	return errors.Join(append(failures, err)...)
}
