package gemini

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"kumi/lib/driver"
	"kumi/lib/wire"
)

// unsigned stands in for the signature of a call that another model made. It goes as it is, not in base64.
const unsigned = "skip_thought_signature_validator"

// layout is the opaque data of an answer: how it was split into parts, since a
// signature must go back on the part that it came on. The text and the
// arguments stay in the message, and are not stored twice.
type layout struct {
	Model string `json:"model"`
	Parts []mark `json:"gemini_parts"`
	// Blank is the text if it is only white space, which a conversation does not keep.
	Blank string `json:"blank,omitzero"`
}

// mark is one part: a call of the tool Call, a thought, or else so many Bytes of the text.
type mark struct {
	Bytes     int     `json:"bytes,omitzero"`
	Thought   *string `json:"thought,omitzero"`
	Call      string  `json:"call,omitzero"`
	ID        string  `json:"id,omitzero"`
	Signature string  `json:"signature,omitzero"`
}

func (m mark) isText() bool { return m.Thought == nil && m.Call == "" }

// add notes a part. Unsigned text joins that before it, and an unsigned thought is not needed again.
func (l *layout) add(m mark) {
	last := len(l.Parts) - 1
	switch {
	case m.Signature != "" || m.Call != "":
		l.Parts = append(l.Parts, m)
	case m.Bytes == 0:
	case last >= 0 && l.Parts[last].isText() && l.Parts[last].Signature == "":
		l.Parts[last].Bytes += m.Bytes
	default:
		l.Parts = append(l.Parts, m)
	}
}

// opaque returns nil if the message alone says all.
func (l *layout) opaque(text string) *wire.Opaque {
	if !slices.ContainsFunc(l.Parts, func(m mark) bool { return m.Signature != "" || m.ID != "" }) {
		return nil
	}
	if strings.TrimSpace(text) == "" {
		l.Blank = text
	}
	data, _ := wire.Encode(l) // strings and numbers always encode
	return &wire.Opaque{Data: data}
}

// restore returns the parts that a message came as, or nil if it is not model's own, or has changed.
func restore(message driver.Message, model string) []part {
	var l layout
	var text string
	if message.Opaque == nil || wire.Decode(message.Opaque.Data, &l) != nil || l.Model != model ||
		len(message.Content) > 0 && wire.Decode(message.Content, &text) != nil {
		return nil
	}
	text = cmp.Or(text, l.Blank)
	var parts []part
	calls := message.ToolCalls
	for _, m := range l.Parts {
		p := part{Signature: m.Signature}
		switch {
		case m.Thought != nil:
			p.Text, p.Thought = wire.String(*m.Thought), true
		case m.Call != "" && len(calls) > 0 && calls[0].Name == m.Call:
			p.Call, calls = &functionCall{m.ID, m.Call, calls[0].Object()}, calls[1:]
		case m.Call == "" && m.Bytes >= 0 && m.Bytes <= len(text) && utf8.ValidString(text[:m.Bytes]):
			p.Text, text = wire.String(text[:m.Bytes]), text[m.Bytes:]
		default:
			return nil
		}
		parts = append(parts, p)
	}
	if text != "" || len(calls) > 0 {
		return nil
	}
	return parts
}
