// Package history hands llm's exchanges to chat, which owns conversations, and follows them up.
package history

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/current"
	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// latestRecord points to the conversation that llm last wrote to, from any terminal.
const latestRecord = "latest-llm"

// Latest returns the conversation that -c continues: the last in this terminal, else the last anywhere.
func Latest() (string, error) {
	if dir := current.LLM.Get(); dir != "" {
		return dir, nil
	}
	record, err := dirs.State(latestRecord)
	if err != nil {
		return "", err
	}
	dir, _ := os.Readlink(record)
	if dir == "" {
		return "", exit.Errorf(exit.Usage, "there is no exchange to continue; one is saved when stdout is a terminal, or with --save")
	}
	term.Warn("continuing %s, which was begun elsewhere", filepath.Base(dir))
	return dir, nil
}

func setLatest(dir string) error {
	if err := current.LLM.Set(dir); err != nil || term.InAgent() {
		return err
	}
	record, err := dirs.State(latestRecord)
	if err != nil {
		return err
	}
	return files.Point(record, dir)
}

// within opens a conversation, adds messages to it, and runs work.
func within(ctx context.Context, open wire.Open, messages []backend.Message, work func(*sibling.Coprocess) error) (dir string, err error) {
	chat, err := sibling.Start("chat", nil)
	if err != nil {
		return "", err
	}
	defer func() { err = cmp.Or(err, chat.Close()) }()
	var opened wire.Opened
	if err := chat.Do(ctx, "open", open, &opened, nil); err != nil {
		return "", err
	}
	for _, message := range messages {
		if err := chat.Do(ctx, "add", map[string]backend.Message{"message": message}, nil, nil); err != nil {
			return opened.Dir, err
		}
	}
	if err := setLatest(opened.Dir); err != nil {
		return opened.Dir, err
	}
	return opened.Dir, work(chat)
}

// Save stores an exchange as a new conversation that stays with its model, and returns its directory.
func Save(ctx context.Context, request backend.Request, answer wire.Answer, usage *wire.Usage) (string, error) {
	add := wire.Add{Message: answer.Message, Model: answer.Model, Usage: usage, Tools: toolsOf(request), Schema: request.Schema, Cut: answer.Finish == wire.FinishLength}
	return within(ctx, wire.Open{Create: true}, request.Messages, func(chat *sibling.Coprocess) error {
		return chat.Do(ctx, "add", add, nil, nil)
	})
}

func toolsOf(request backend.Request) wire.JSON {
	if len(request.Tools) == 0 {
		return nil
	}
	tools, _ := wire.Encode(request.Tools) // they came from valid JSON
	return tools
}

// FollowUp adds a request's messages to a conversation, and has chat get and store the answer.
func FollowUp(ctx context.Context, open wire.Open, request backend.Request, emit rpc.Emit) (answer wire.Answer, dir string, err error) {
	turn := wire.Turn{
		Model: request.Model, Tools: toolsOf(request), Params: request.Params, AllowCut: request.AllowCut,
		Schema: request.Schema, Reasoning: request.Reasoning, Write: true,
	}
	dir, err = within(ctx, open, request.Messages, func(chat *sibling.Coprocess) error {
		return chat.Do(ctx, "generate", turn, &answer, rpc.Relay(emit))
	})
	return answer, dir, err
}
