// Package request reads what a request is made of: prompts, messages, tools and attachments.
package request

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/attach"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/wire"
)

// Prompt reads a prompt as the content of a message. It is escaped as it
// arrives, so a large one is in memory once.
func Prompt(ctx context.Context, prompt input.Prompt) (wire.JSON, error) {
	const small = 128 << 10
	content := []byte{'"'}
	var quoted []byte
	err := prompt.Copy(ctx, func(piece []byte) {
		quoted = wire.AppendString(quoted[:0], piece)
		if len(content) > small && cap(content) < wire.MaxPrompt {
			// Pages that are never written cost nothing; growing in steps would copy.
			content = append(make([]byte, 0, wire.MaxPrompt), content...)
		}
		content = append(content, quoted[1:len(quoted)-1]...)
	})
	if errors.Is(err, input.ErrBinary) {
		return nil, fmt.Errorf("%w; send an image, PDF or audio file with --attach", err)
	}
	if err != nil {
		return nil, err
	}
	return append(content, '"'), nil
}

// Messages reads JSON Lines messages from stdin.
func Messages(ctx context.Context) ([]backend.Message, error) {
	text, err := input.Prompt{}.Read(ctx)
	if err != nil {
		return nil, err
	}
	var messages []backend.Message
	number := 0
	for line := range strings.Lines(text) {
		if number++; strings.TrimSpace(line) == "" {
			continue
		}
		var message backend.Message
		if err = wire.Decode([]byte(line), &message); err == nil {
			err = check(&message)
		}
		if err != nil {
			return nil, exit.Errorf(exit.Usage, `line %d of stdin: %w; write one message a line, as in {"role":"user","content":"hi"}`, number, err)
		}
		messages = append(messages, message)
	}
	return messages, nil
}

// Complete checks messages, and loads their attachments.
func Complete(ctx context.Context, messages []backend.Message, offline bool) error {
	if !slices.ContainsFunc(messages, func(m backend.Message) bool { return m.Role != wire.System }) {
		return exit.Errorf(exit.Usage, "there is no message to answer; add one from the user")
	}
	size := 0
	for i := range messages {
		message := &messages[i]
		if err := check(message); err != nil {
			return exit.Errorf(exit.Usage, "message %d: %w", i+1, err)
		}
		size += len(message.Content)
		for j := range message.Attachments {
			if err := attach.Load(ctx, &message.Attachments[j], offline); err != nil {
				return err
			}
		}
	}
	// Escapes can double a text that is within the limit.
	if size > 2*wire.MaxPrompt {
		return exit.Errorf(exit.Usage, "the messages are larger than the limit of %d MB; send fewer", wire.MaxPrompt>>20)
	}
	return nil
}

func check(message *backend.Message) error {
	if len(message.Content) == 0 && len(message.ToolCalls)+len(message.Attachments) == 0 {
		return errors.New("there is no content")
	}
	if len(message.Content) == 0 || message.Content.Kind() == 'n' {
		message.Content = wire.JSON(`""`)
	}
	switch {
	case message.Content.Kind() != '"':
		return errors.New("content is not a string")
	case message.Role == wire.Tool && message.ToolCallID == "":
		return errors.New("a tool's result has no tool_call_id")
	case slices.ContainsFunc(message.ToolCalls, func(call wire.ToolCall) bool { return call.ID == "" || call.Arguments == "" }):
		return errors.New("a tool call lacks its id or arguments")
	}
	return wire.CheckRole(message.Role)
}
