package wire

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"kumi/lib/exit"
)

// The roles of messages.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
	Tool      = "tool"
)

// CheckRole refuses any other role.
func CheckRole(role string) error {
	if role != System && role != User && role != Assistant && role != Tool {
		return exit.Errorf(exit.Usage, "the role %.40q is not system, user, assistant or tool", role)
	}
	return nil
}

// Message is one message of a conversation.
type Message = MessageOf[string]

// MessageOf is a message whose content is a string, or JSON where it is only passed on.
type MessageOf[Content string | JSON] struct {
	Role        string       `json:"role"`
	Content     Content      `json:"content"`
	Attachments []Attachment `json:"attachments,omitempty"`
	ToolCalls   []ToolCall   `json:"tool_calls,omitempty"`
	ToolCallID  string       `json:"tool_call_id,omitzero"`
	Reasoning   string       `json:"reasoning,omitzero"`
	Opaque      *Opaque      `json:"opaque,omitzero"`
}

// Attachment is a file that goes with a message. One of Path, URL and Data is set.
type Attachment struct {
	Path string `json:"path,omitzero"`
	URL  string `json:"url,omitzero"`
	Data []byte `json:"data,omitzero"`
	MIME string `json:"mime,omitzero"`
	// Name is what the model is told that the file is called.
	Name string `json:"name,omitzero"`
}

// ToolCall is a model's call of a tool. Arguments is JSON text as the model
// wrote it, so it may be malformed.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Object returns the arguments as a JSON object, for the APIs that take nothing
// else. One model's malformed call must not make another refuse the conversation.
func (c ToolCall) Object() JSON {
	switch encoded := JSON(c.Arguments); {
	case strings.TrimSpace(c.Arguments) == "":
		return JSON("{}")
	case encoded.IsValid() && encoded.Kind() == '{':
		return encoded
	default:
		return append(AppendString([]byte(`{"malformed":`), c.Arguments), '}')
	}
}

// SafeName returns the call's name as a history may hold it. A model may make up
// a name, such as shell<|channel|>, for which the API would refuse every later request.
func (c ToolCall) SafeName(offered []ToolSpec) string {
	if slices.ContainsFunc(offered, func(tool ToolSpec) bool { return tool.Name == c.Name }) {
		return c.Name
	}
	return cmp.Or(Plain(c.Name), "_")
}

// Plain returns a name or id in the letters, and of the length, that the strictest API takes.
func Plain(name string) string {
	return fmt.Sprintf("%.64s", strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name))
}

// CallIDLength is the one length of id that every provider takes: Mistral
// wants exactly nine letters or digits.
const CallIDLength = 9

// NewCallID returns an id for a call that came without one.
func NewCallID() string { return rand.Text()[:CallIDLength] }

// Opaque is what one provider needs sent back untouched. No other provider sees it.
type Opaque struct {
	Provider string `json:"provider"`
	Data     JSON   `json:"data"`
}

// ToolSpec offers a tool to a model. Parameters is a JSON Schema.
type ToolSpec struct {
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
	Parameters  JSON   `json:"parameters,omitzero"`
}
