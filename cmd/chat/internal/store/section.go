package store

import (
	"strings"

	"kumi/lib/attach"
	"kumi/lib/input"
	"kumi/lib/wire"
)

// Section is a part of a message, as a reader is shown it.
type Section struct {
	Heading, Text string
	// Verbatim marks text that is no Markdown: a call or its result.
	Verbatim bool
	// Typed marks the user's own text, in which * and _ are seldom meant as marks.
	Typed      bool
	Attachment *wire.Attachment
}

// Sections returns the parts of a message in order.
func (m Message) Sections(withReasoning bool) (sections []Section) {
	if withReasoning && m.Reasoning != "" {
		sections = append(sections, Section{Heading: "reasoning", Text: m.Reasoning})
	}
	if m.Cut {
		sections = append(sections, Section{Heading: m.Role + " (cut off)", Text: m.Content})
	} else if m.Content != "" {
		sections = append(sections, Section{Heading: m.Role, Text: m.Content, Verbatim: m.Role == wire.Tool, Typed: m.Role == wire.User || m.Role == wire.System})
	}
	for _, attachment := range m.Attachments {
		sections = append(sections, Section{Heading: "attachment", Text: attachment.Path, Attachment: &attachment})
	}
	for _, call := range m.ToolCalls {
		sections = append(sections, Section{Heading: "call", Text: strings.TrimSuffix(FormatCall(call), "\n"), Verbatim: true})
	}
	return sections
}

// Markdown returns the text under its heading.
func (s Section) Markdown() string { return "## " + s.Heading + "\n\n" + withNewline(s.Text) }

// AttachedText returns what an attached text file says, or else "".
func (s Section) AttachedText() string {
	if s.Attachment.MIME != attach.Text {
		return ""
	}
	text, _ := input.File(s.Attachment.Path)
	return text
}
