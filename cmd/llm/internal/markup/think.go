// Package markup reads what some models write into their text for want of a
// field: reasoning in <think>, and calls in <tool_call>.
package markup

import (
	"context"
	"strings"

	"kumi/cmd/llm/internal/backend"
)

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
	blanks     = " \t\r\n"
)

// SplitThinking is a backend whose leading <think> block counts as reasoning.
type SplitThinking struct{ backend.Backend }

// Generate implements backend.Backend.
func (s SplitThinking) Generate(ctx context.Context, request backend.Request, stream backend.Stream) (backend.Result, error) {
	var splitter thinkSplitter
	result, err := s.Backend.Generate(ctx, request, func(delta backend.Delta) error {
		split := splitter.feed(delta.Text)
		split.Reasoning, split.Held = delta.Reasoning+split.Reasoning, delta.Held
		return stream(split)
	})
	if streamErr := stream(splitter.rest()); err == nil {
		err = streamErr
	}
	return result, err
}

type thinkState int

const (
	undecided thinkState = iota
	thinking
	afterThinking
	answering
)

// thinkSplitter holds text back only while it could be the start of a tag.
type thinkSplitter struct {
	state thinkState
	held  string
}

func (s *thinkSplitter) feed(text string) (delta backend.Delta) {
	text, s.held = s.held+text, ""
	if s.state == undecided {
		start := strings.TrimLeft(text, blanks)
		switch inside, opened := strings.CutPrefix(start, thinkOpen); {
		case opened:
			s.state, text = thinking, inside
		case strings.HasPrefix(thinkOpen, start):
			s.held = text
			return delta
		default:
			s.state = answering
		}
	}
	if s.state == thinking {
		var closed bool
		if delta.Reasoning, text, closed = cutTag(text, thinkClose); !closed {
			s.held = text
			return delta
		}
		s.state = afterThinking
	}
	if s.state == afterThinking {
		// Blank lines go, but the indentation of the first line is the answer's.
		indented := len(text) - len(strings.TrimLeft(text, blanks))
		if indented == len(text) {
			s.held = text
			return delta
		}
		if newline := strings.LastIndexByte(text[:indented], '\n'); newline >= 0 {
			indented = newline + 1
		}
		s.state, text = answering, text[indented:]
	}
	delta.Text = text
	return delta
}

func (s *thinkSplitter) rest() backend.Delta {
	switch {
	case s.state == thinking:
		return backend.Delta{Reasoning: s.held}
	case strings.Trim(s.held, blanks) != "":
		return backend.Delta{Text: s.held}
	default:
		return backend.Delta{}
	}
}

// cutTag is strings.Cut for a stream: with no tag found, rest is the end of
// text that the next piece could make into one.
func cutTag(text, tag string) (before, rest string, found bool) {
	if before, rest, found = strings.Cut(text, tag); found {
		return before, rest, true
	}
	if start := strings.LastIndexByte(text, '<'); start >= 0 && strings.HasPrefix(tag, text[start:]) {
		return text[:start], text[start:], false
	}
	return text, "", false
}
