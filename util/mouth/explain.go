package main

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/answer"
	"kumi/lib/exit"
	"kumi/lib/fence"
	"kumi/lib/tool"
	"kumi/lib/wire"
	"kumi/prompts"
	"kumi/util/mouth/internal/prose"
	"kumi/util/mouth/internal/recital"
)

func explain(ctx context.Context, cmd *cli.Command) error {
	options := optionsOf(cmd)
	s, err := prepare(ctx, cmd, &options)
	if err != nil {
		return err
	}
	code, err := documentOf(ctx, cmd)
	if err != nil {
		return err
	} else if strings.TrimSpace(code) == "" {
		return exit.Errorf(exit.Usage, "there is no code to explain; give it as the argument, in a file or on stdin")
	}
	request := wire.Generate[wire.Message]{Model: cmd.String("text-model"), Messages: []wire.Message{
		{Role: "system", Content: prompts.Explain(cmd.String("level"), cmd.String("programming-lang"), cmd.String("language"))},
		{Role: "user", Content: fence.Around(strings.TrimRight(prose.Clean(code), " \n"))},
	}}
	if cmd.Bool("dry-run") {
		return tool.PrintJSON(cmd.Writer, request)
	}
	// A new explanation would have other words, and so none of the parts that a failed run has paid for.
	var paid recital.Store
	explanation, err := paid.Once(request, func() ([]byte, error) { return generate(ctx, request) })
	if err != nil {
		return err
	}
	tool.SetData(ctx, "explanation", string(explanation))
	s.reading.Code = true
	if err = s.say(ctx, string(explanation), options); errors.Is(err, errNothingToSay) {
		paid.Clear()
		return errors.New("the model's explanation has no words; try again, or choose another with --text-model")
	} else if err == nil {
		paid.Clear()
	}
	return s.end(err)
}

func generate(ctx context.Context, request wire.Generate[wire.Message]) ([]byte, error) {
	reply, err := answer.Generate(ctx, request, func(_ string, body any) error {
		if retry, isRetry := body.(wire.Retry); isRetry {
			answer.WarnOfRetry(retry)
		}
		return nil
	})
	return []byte(reply.Message.Content), err
}
