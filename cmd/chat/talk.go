package main

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/chat/internal/store"
	"kumi/cmd/chat/internal/turn"
	"kumi/lib/answer"
	"kumi/lib/input"
	"kumi/lib/rpc"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func add(ctx context.Context, cmd *cli.Command) error {
	role := strings.ToLower(cmd.Args().First())
	if err := wire.CheckRole(role); err != nil {
		return err
	}
	return withChosen(cmd, "", func(conversation *store.Conversation) error {
		text, err := input.Prompt{MayBeEmpty: role == wire.Tool}.Read(ctx)
		if err != nil {
			return err
		}
		if err := conversation.Lock(ctx, true); err != nil {
			return err
		}
		files, err := conversation.Add(wire.Message{Role: role, Content: text})
		tool.SetData(ctx, "files", files)
		return err
	})
}

func generate(ctx context.Context, cmd *cli.Command) error {
	return answer.Print(ctx, cmd, func(ctx context.Context, emit rpc.Emit) (wire.Answer, error) {
		return takeTurn(ctx, cmd, "", emit)
	})
}

func say(ctx context.Context, cmd *cli.Command) error {
	return answer.Print(ctx, cmd, func(ctx context.Context, emit rpc.Emit) (wire.Answer, error) {
		words, err := tool.Words(cmd)
		if err != nil {
			return wire.Answer{}, err
		}
		question, err := input.Prompt{Words: words, NoStdin: cmd.Bool("no-stdin")}.Read(ctx)
		if err != nil {
			return wire.Answer{}, err
		}
		return takeTurn(ctx, cmd, question, emit)
	})
}

// takeTurn holds the lock from the question, if there is one, to the stored answer.
func takeTurn(ctx context.Context, cmd *cli.Command, question string, emit rpc.Emit) (reply wire.Answer, err error) {
	request := wire.Turn{Model: cmd.String("model"), Reasoning: cmd.String("reasoning"), AllowCut: cmd.Bool("allow-cut"), Write: question != "" || cmd.Bool("write")}
	if request.Params, err = answer.Params(cmd); err != nil {
		return reply, err
	}
	var llm turn.LLM
	if err := llm.Start(); err != nil {
		return reply, err
	}
	defer llm.Close()
	dir, err := chosen(cmd, "")
	if errors.Is(err, errNoConversation) && question != "" {
		dir, err = start("")
	}
	if err != nil {
		return reply, err
	}
	tool.SetData(ctx, "dir", dir)
	err = within(dir, func(conversation *store.Conversation) (err error) {
		if request.Write {
			if err = conversation.Lock(ctx, true); err == nil {
				err = turn.Remember(conversation, request.Model)
			}
		}
		if err == nil && question != "" {
			_, err = conversation.Add(wire.Message{Role: wire.User, Content: question})
		}
		if err == nil {
			reply, err = llm.Generate(ctx, conversation, request, emit)
		}
		return err
	})
	return reply, err
}
