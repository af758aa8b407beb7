package session

import (
	"context"
	"errors"

	"github.com/coder/acp-go-sdk"

	"kumi/cmd/acp/internal/content"
	"kumi/lib/told"
	"kumi/lib/wire"
)

// Replay shows the whole conversation again, with what a summary stands in for.
func (s *Session) Replay(ctx context.Context) error {
	select {
	case s.floor <- struct{}{}:
		defer func() { <-s.floor }()
	default:
		return errors.New("the session is at work; cancel that first")
	}
	var read wire.Story
	if err := s.do(ctx, "read", nil, &read); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, message := range read.Messages {
		if message.Role != wire.Tool {
			s.dropCalls("No result was recorded.")
		}
		s.voice = silent
		s.replay(message)
	}
	s.dropCalls("No result was recorded.")
	if s.titled = false; len(s.info.Plan) > 0 {
		s.showPlan(wire.Plan{Steps: s.info.Plan})
	}
	return nil
}

func (s *Session) replay(message wire.Stored) {
	switch {
	case message.Role == wire.User && !message.Notice:
		s.say(asking, message.Content)
		for _, attachment := range message.Attachments {
			s.show(asking, content.Stored(attachment))
		}
	case message.Role == wire.Assistant:
		s.say(thinking, message.Reasoning)
		if s.say(answering, message.Content); message.Cut {
			s.note("The reply above was cut off.")
		}
		for _, call := range message.ToolCalls {
			s.called(call)
		}
	case message.Role == wire.Tool:
		if c := s.calls[message.ToolCallID]; c != nil && message.Ran != "" {
			c.Command, c.onlyEdits = message.Ran, onlyEdits(message.Ran)
		}
		if message.Edits != nil {
			message.Edits.CallID = message.ToolCallID
			s.edited(*message.Edits)
		}
		switch result := told.Read(message.Content); {
		case result.Status != nil && *result.Status == 0:
			s.finish(message.ToolCallID, acp.ToolCallStatusCompleted, output(result.Output+result.Notices))
		case result.State == wire.Running || result.State == wire.Waiting:
			s.finish(message.ToolCallID, acp.ToolCallStatusCompleted, output(message.Content))
		default:
			s.finish(message.ToolCallID, acp.ToolCallStatusFailed, output(message.Content))
		}
	}
}
