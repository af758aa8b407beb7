package ollama

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"kumi/lib/driver"
	"kumi/lib/httpapi"
	"kumi/lib/wire"
)

// stream gathers one answer, and passes its text on as it comes.
type stream struct {
	driver.Reply
	calls []wire.ToolCall
	usage wire.Usage
	// finish is set by the last line.
	finish string
}

type chunk struct {
	Message      message[string] `json:"message"`
	Error        wire.JSON       `json:"error"`
	Done         bool            `json:"done"`
	DoneReason   string          `json:"done_reason"`
	InputTokens  int             `json:"prompt_eval_count"`
	CachedTokens int             `json:"prompt_eval_cached_count"`
	OutputTokens int             `json:"eval_count"`
}

func (s *stream) started() bool { return s.Text.Len()+s.Reasoning.Len() > 0 }

func (s *stream) message() wire.Message {
	gathered := s.Message()
	gathered.ToolCalls = s.calls
	return gathered
}

func (s *stream) read(ctx context.Context, body io.ReadCloser) error {
	lines := bufio.NewScanner(httpapi.Flushing(body, s.Flush))
	lines.Buffer(nil, wire.MaxEvent)
	for s.finish == "" && lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var next chunk
		if wire.Decode(line, &next) != nil {
			if line[0] == '{' && !lines.Scan() {
				break // the stream was cut in mid-line
			}
			return notOllama(line)
		}
		if len(next.Error) > 0 && next.Error.Kind() != 'n' {
			return httpapi.Reported(0, string(line))
		}
		if err := s.take(next); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return httpapi.ErrEventTooLong
	}
	if s.finish == "" {
		return httpapi.Broken(ctx, lines.Err())
	}
	httpapi.Drain(body)
	return nil
}

func (s *stream) take(next chunk) error {
	s.Reasoning.WriteString(next.Message.Thinking)
	s.Text.WriteString(next.Message.Content)
	for _, call := range next.Message.ToolCalls {
		arguments := "{}"
		if given := call.Function.Arguments; len(given) > 0 && given.Kind() != 'n' {
			arguments = string(given)
		}
		s.calls, s.Busy = append(s.calls, wire.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: arguments}), true
	}
	if !next.Done {
		return nil
	}
	s.usage = wire.Usage{InputTokens: next.InputTokens, OutputTokens: next.OutputTokens, CachedTokens: next.CachedTokens}
	if err := cmp.Or(s.Flush(), s.Emit("usage", s.usage)); err != nil {
		return err
	}
	switch reason := cmp.Or(next.DoneReason, "stop"); {
	case reason == "length":
		s.finish = wire.FinishLength
	case reason != "stop":
		return wire.Failf(wire.KindCut, "Ollama ended the answer for the reason %.40q; ask again", reason)
	case len(s.calls) > 0:
		s.finish = wire.FinishToolCalls
	default:
		s.finish = wire.FinishStop
	}
	return nil
}
