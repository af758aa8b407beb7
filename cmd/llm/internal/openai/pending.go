package openai

import (
	"strings"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/wire"
)

// pending is what has arrived of an answer since the last flush.
type pending struct {
	stream          backend.Stream
	text, reasoning []byte
	held            int
	streamErr       error
}

func (p *pending) flush() error {
	if p.streamErr == nil && len(p.text)+len(p.reasoning)+p.held > 0 {
		p.streamErr = p.stream(backend.Delta{Reasoning: string(p.reasoning), Text: string(p.text), Held: p.held})
		p.text, p.reasoning, p.held = p.text[:0], p.reasoning[:0], 0
	}
	return p.streamErr
}

// The ways in which an answer of either API fails.

func filtered() error {
	return wire.Failf(wire.KindRefused, "the provider's content filter stopped the answer; reword the prompt")
}

func refused(words string) error {
	return wire.Failf(wire.KindRefused, "the model refused: %s; reword the prompt", strings.Join(strings.Fields(words), " "))
}

func stopped(reason string) error {
	return wire.Failf(wire.KindCut, "the provider stopped the answer (%s); ask again", reason).Transient()
}

func notJSON() error {
	return wire.Failf(wire.KindCut, "the provider sent a chunk that is not JSON; ask again").Transient()
}

func incompleteCall() error {
	return wire.Failf(wire.KindCut, "a tool call arrived incomplete; ask again").Transient()
}

func notThisAPI() error {
	return wire.Failf(wire.KindConfig, "the reply is not that of a chat API; check base_url, which usually ends in /v1")
}
