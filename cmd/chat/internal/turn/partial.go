package turn

import (
	"strings"

	"kumi/lib/wire"
)

// partial is what has been passed on of an answer. It is kept here because an
// llm that is killed sends no last event.
type partial struct{ text, reasoning strings.Builder }

func (p *partial) add(kind string, body any) {
	switch kind {
	case "text":
		p.text.WriteString(body.(wire.Text).Text)
	case "reasoning":
		p.reasoning.WriteString(body.(wire.Text).Text)
	case "retry":
		p.reasoning.Reset()
	}
}

func (p *partial) message() wire.Message {
	return wire.Message{Role: wire.Assistant, Content: p.text.String(), Reasoning: p.reasoning.String()}
}
