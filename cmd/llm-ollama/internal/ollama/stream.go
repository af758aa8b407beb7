package ollama

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"kumi/lib/httpapi"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// stream gathers one answer, and passes its text on as it comes.
type stream struct {
	emit            rpc.Emit
	text, reasoning strings.Builder
	calls           []wire.ToolCall
	usage           wire.Usage
	// finish is set by the last line.
	finish string
}

type chunk struct {
	Message      message   `json:"message"`
	Error        wire.JSON `json:"error"`
	Done         bool      `json:"done"`
	DoneReason   string    `json:"done_reason"`
	InputTokens  int       `json:"prompt_eval_count"`
	CachedTokens int       `json:"prompt_eval_cached_count"`
	OutputTokens int       `json:"eval_count"`
}

func (s *stream) started() bool { return s.text.Len()+s.reasoning.Len() > 0 }

func (s *stream) message() wire.Message {
	return wire.Message{Role: wire.Assistant, Content: s.text.String(), Reasoning: s.reasoning.String(), ToolCalls: s.calls}
}

func (s *stream) read(ctx context.Context, body io.ReadCloser) error {
	lines := bufio.NewScanner(body)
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
		return wire.Failf(wire.KindOther, "one event of the stream is over %d MB; ask for less", wire.MaxEvent>>20)
	}
	if s.finish == "" {
		return httpapi.Broken(ctx, lines.Err())
	}
	httpapi.Drain(body)
	return nil
}

func (s *stream) take(next chunk) error {
	if err := cmp.Or(s.pass("reasoning", &s.reasoning, next.Message.Thinking), s.pass("text", &s.text, next.Message.Content)); err != nil {
		return err
	}
	for _, call := range next.Message.ToolCalls {
		arguments := "{}"
		if given := call.Function.Arguments; len(given) > 0 && given.Kind() != 'n' {
			arguments = string(given)
		}
		s.calls = append(s.calls, wire.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: arguments})
	}
	if !next.Done {
		return nil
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
	s.usage = wire.Usage{InputTokens: next.InputTokens, OutputTokens: next.OutputTokens, CachedTokens: next.CachedTokens}
	return s.emit("usage", s.usage)
}

func (s *stream) pass(kind string, gathered *strings.Builder, text string) error {
	if text == "" {
		return nil
	}
	gathered.WriteString(text)
	return s.emit(kind, wire.Text{Text: text})
}
