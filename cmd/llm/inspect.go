package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm/internal/engine"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func prepare(ctx context.Context, cmd *cli.Command, models *engine.Engine) (*engine.Call, error) {
	f, err := readForm(cmd, models)
	if err != nil {
		return nil, err
	}
	request, err := readQuestion(ctx, cmd, f, models.Router.Settings.Offline)
	if err != nil {
		return nil, err
	}
	return models.Prepare(ctx, request)
}

func preview(ctx context.Context, cmd *cli.Command, models *engine.Engine) error {
	call, err := prepare(ctx, cmd, models)
	if err != nil {
		return err
	}
	shown, err := call.Preview(ctx)
	if err != nil {
		return err
	}
	return tool.PrintJSON(cmd.Writer, shown)
}

func count(ctx context.Context, cmd *cli.Command, models *engine.Engine) error {
	call, err := prepare(ctx, cmd, models)
	if err != nil {
		return err
	}
	tokens, err := models.Count(ctx, call)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		term.Warn("this is an estimate (%s)", wire.Cause(err.Error()))
		tokens = call.Estimate()
	}
	tool.SetData(ctx, "input_tokens", tokens)
	tool.SetData(ctx, "estimated", err != nil)
	tool.SetData(ctx, "model", call.Model)
	_, err = fmt.Fprintln(cmd.Writer, tokens)
	return err
}
