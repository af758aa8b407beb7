package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"kumi/cmd/chat/internal/store"
	"kumi/cmd/chat/internal/turn"
	"kumi/lib/answer"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func undo(ctx context.Context, cmd *cli.Command) error {
	return withChosen(cmd, locked(ctx, func(conversation *store.Conversation) error {
		files, err := conversation.Undo()
		tool.SetData(ctx, "files", files)
		return err
	}))
}

func redo(ctx context.Context, cmd *cli.Command) error {
	return withChosen(cmd, locked(ctx, func(conversation *store.Conversation) error {
		files, err := bringBack(conversation)
		tool.SetData(ctx, "files", files)
		return err
	}))
}

func bringBack(conversation *store.Conversation) ([]string, error) {
	restored, displaced, err := conversation.Redo()
	if len(displaced) > 0 {
		term.Warn("what had taken its place is set aside now; redo comes round to it again")
	}
	return restored, err
}

// fork waits for the lock, so that the copy does not end in a question whose answer is on its way.
func fork(ctx context.Context, cmd *cli.Command) error {
	return withChosen(cmd, locked(ctx, func(conversation *store.Conversation) error {
		dir, err := conversation.Copy(cmd.Args().First())
		if err != nil {
			return err
		}
		return enter(ctx, cmd, dir)
	}))
}

func remove(ctx context.Context, cmd *cli.Command) error {
	var failures []error
	var removed []string
	for _, name := range cmd.Args().Slice() {
		dir, err := store.Find(name)
		if err == nil {
			err = within(dir, func(conversation *store.Conversation) error { return conversation.Remove(ctx) })
		}
		if failures = append(failures, err); err == nil {
			removed = append(removed, filepath.Base(dir))
		}
	}
	tool.SetData(ctx, "removed", removed)
	return errors.Join(failures...)
}

func compact(ctx context.Context, cmd *cli.Command) error {
	ctx, cancel := answer.WithTimeout(ctx, cmd)
	defer cancel()
	params, err := answer.Params(cmd)
	if err != nil {
		return err
	}
	request := wire.Compact{Model: cmd.String("model"), Params: params}
	if cmd.IsSet("keep") {
		request.Keep = new(cmd.Int("keep"))
	}
	var llm turn.LLM
	defer llm.Close()
	return withChosen(cmd, locked(ctx, func(conversation *store.Conversation) error {
		return compactNow(ctx, &llm, conversation, request)
	}))
}

func compactNow(ctx context.Context, llm *turn.LLM, conversation *store.Conversation, request wire.Compact) error {
	done, err := llm.Compact(ctx, conversation, request, func(_ string, body any) error {
		if retry, ok := body.(wire.Retry); ok {
			answer.WarnOfRetry(retry)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if tool.SetData(ctx, "compacted", done); done.Replaced == 0 {
		term.Warn("there is nothing to compact: every message is among the %d that are kept", done.Kept)
	}
	return nil
}
