package claude

import (
	"slices"
	"unicode/utf8"

	"kumi/lib/driver"
	"kumi/lib/wire"
)

// opaque is what an answer with thinking needs in order to go back as it came.
type opaque struct {
	Model  string `json:"model"`
	Layout []slot `json:"layout"`
	// Afresh says that the thinking before this answer had been refused, and was left out.
	Afresh bool `json:"afresh,omitzero"`
}

// slot is one block of an answer. Text and calls are only marked, since the message has them.
type slot struct {
	Kind      Kind   `json:"type"`
	Thinking  string `json:"thinking,omitzero"`
	Signature string `json:"signature,omitzero"`
	Bytes     int    `json:"bytes,omitzero"`
}

// layoutsFor returns the layout of each message whose thinking model can take back.
func layoutsFor(model string, messages []driver.Message) [][]slot {
	layouts := make([][]slot, len(messages))
	for i, message := range slices.Backward(messages) {
		var kept opaque
		if message.Opaque == nil || wire.Decode(message.Opaque.Data, &kept) != nil || kept.Model != model {
			continue
		}
		if layouts[i] = kept.Layout; kept.Afresh {
			break
		}
	}
	return layouts
}

// restore returns an assistant's message as blocks. The message is the truth:
// all of its text and calls are used, whether or not they fit the layout.
func restore(message driver.Message, layout []slot) []Block {
	var blocks []Block
	texts, calls := split(message.Content, layout), message.ToolCalls
	for _, s := range layout {
		switch {
		case s.Kind == Thinking, s.Kind == Redacted:
			blocks = append(blocks, Block{Kind: s.Kind, Text: wire.String(s.Thinking), Signature: s.Signature})
		case s.Kind == Text && len(texts) > 0:
			blocks, texts = append(blocks, Block{Kind: Text, Text: texts[0]}), texts[1:]
		case s.Kind == Call && len(calls) > 0:
			blocks, calls = append(blocks, Block{Kind: Call, Call: calls[0]}), calls[1:]
		}
	}
	for _, text := range texts {
		blocks = append(blocks, Block{Kind: Text, Text: text})
	}
	for _, call := range calls {
		blocks = append(blocks, Block{Kind: Call, Call: call})
	}
	return blocks
}

// split parts content into the text blocks that it came in.
func split(content wire.JSON, layout []slot) []wire.JSON {
	marks := slices.DeleteFunc(slices.Clone(layout), func(s slot) bool { return s.Kind != Text })
	if len(marks) < 2 {
		return []wire.JSON{content}
	}
	var texts []wire.JSON
	rest := wire.Unquoted(content)
	for _, mark := range marks[:len(marks)-1] {
		if mark.Bytes < 0 || mark.Bytes >= len(rest) || !utf8.RuneStart(rest[mark.Bytes]) {
			break
		}
		texts, rest = append(texts, wire.String(rest[:mark.Bytes])), rest[mark.Bytes:]
	}
	return append(texts, wire.String(rest))
}
