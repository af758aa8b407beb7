package main

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/answer"
	"kumi/lib/fence"
	"kumi/lib/input"
	"kumi/lib/rpc"
	"kumi/lib/tool"
	"kumi/lib/wire"
	"kumi/prompts"
)

// ask prints the model's answer to a task about the user's text.
func ask(ctx context.Context, cmd *cli.Command, task string) error {
	if cmd.Bool("dry-run") {
		request, err := requestFor(ctx, cmd, task)
		if err != nil {
			return err
		}
		return tool.PrintJSON(cmd.Writer, request)
	}
	return answer.Print(ctx, cmd, func(ctx context.Context, emit rpc.Emit) (wire.Answer, error) {
		request, err := requestFor(ctx, cmd, task)
		if err != nil {
			return wire.Answer{}, err
		}
		reply, err := answer.Generate(ctx, request, emit)
		if err == nil && strings.TrimSpace(reply.Message.Content) == "" {
			err = errors.New("the model's answer is empty; try again, or choose another with --model")
		}
		return reply, err
	})
}

// requestFor puts the task after the text, where a model still heeds it after a long one.
func requestFor(ctx context.Context, cmd *cli.Command, task string) (request wire.Generate[wire.Message], err error) {
	request = wire.Generate[wire.Message]{Model: cmd.String("model"), Reasoning: cmd.String("reasoning"), AllowCut: cmd.Bool("allow-cut"), Repeats: wire.RepeatsNothing}
	if request.Params, err = answer.Params(cmd); err != nil {
		return request, err
	}
	text, err := subject(ctx, cmd, input.Prompt{})
	request.Messages = []wire.Message{
		{Role: "system", Content: prompts.Brain("system")},
		{Role: wire.User, Content: fence.Around(text) + "\n\n" + strings.TrimSpace(task)},
	}
	return request, err
}

// subject returns the text of stdin and the argument.
func subject(ctx context.Context, cmd *cli.Command, from input.Prompt) (text string, err error) {
	from.NoStdin = cmd.Bool("no-stdin")
	if argument := cmd.Args().First(); argument == "-" {
		from.Optional = false
	} else if from.Words, err = input.Text(argument); err != nil {
		return "", err
	}
	text, err = from.Read(ctx)
	return tidy(text), err
}

func tidy(text string) string {
	return strings.Trim(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n")
}
