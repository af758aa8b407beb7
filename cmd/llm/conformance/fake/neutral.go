// Package fake plays one neutral reply in the wire format of each provider, and
// reads each provider's request back into one neutral form. Only tests import it.
//
// The formats come from the vendors' SDKs, and the package shares no code with
// kumi, so that a mistake in a driver is not made again here. A fake refuses
// what the service would.
package fake

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
)

// Reply is what a model says, and how its delivery goes wrong.
type Reply struct {
	Thought, Text string
	// Calls holds the arguments of each call of the tool shell.
	Calls []string
	// Finish is the dialect's own word; with none, the reply ends well.
	Finish string

	// Fault is sent in place of the reply, or with Break, in mid-stream.
	Fault Fault
	// Header goes with a fault.
	Header http.Header
	Break  *Break
	// Context, if set, is the most bytes of transcript that do not overflow.
	Context int
	// Forever answers all further requests alike.
	Forever bool
}

// Break ends a stream early.
type Break struct {
	// After is the number of whole events that are sent, and Half adds half of the next.
	After int
	Half  bool
	// Drop closes the connection, where the response would otherwise end cleanly.
	Drop bool
}

// Fault is a failure that every service has its own words for.
type Fault string

// The faults.
const (
	Overloaded Fault = "overloaded"
	Throttled  Fault = "throttled"
	Overflow   Fault = "overflow"
	BadKey     Fault = "bad key"
	NoModel    Fault = "no model"
	invalid    Fault = "invalid"
)

// The tokens that every reply counts. Those of the cache are among the input,
// and those of reasoning among the output.
const (
	InputTokens      = 1000
	CachedTokens     = 600
	CacheWriteTokens = 300
	OutputTokens     = 70
	ReasoningTokens  = 40
)

// Request is what a service understood.
type Request struct {
	System   string
	Tools    []Tool
	Messages []Message
	Schema   string
	Limit    int
	// Reasons is set if reasoning was asked for, and Caches if the prompt is marked for the cache.
	Reasons, Caches bool

	// Events is the number in the reply's stream. The reason for finishing is in the last of the first Decisive.
	Events, Decisive int
}

// Tool is a tool that was offered.
type Tool struct{ Name, Description, Schema string }

// Message is one message, or the result of one call.
type Message struct {
	Role string
	// Thought is reasoning that came back as the service needs it.
	Thought string
	Text    string
	Files   []string
	Calls   []Call
	// Answers is the call that a result is for.
	Answers Call

	signature string
}

// Call is a call of a tool.
type Call struct{ ID, Name, Arguments string }

// The roles.
const (
	user      = "user"
	assistant = "assistant"
	result    = "result"
)

// File is how a transcript shows an attachment.
func File(mime string, content []byte) string {
	return fmt.Sprintf("%s %.4x", mime, sha256.Sum256(content))
}

// Transcript gives the conversation as lines that are the same in every dialect, less the spaces around an answer.
func (r *Request) Transcript() (lines []string) {
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+": "+text)
		}
	}
	for _, m := range r.Messages {
		add("thought", m.Thought)
		for _, file := range m.Files {
			add("file", file)
		}
		switch m.Role {
		case result:
			add("result of "+m.Answers.Arguments, cmp.Or(m.Text, "nothing"))
		case assistant:
			add(m.Role, strings.TrimSpace(m.Text))
		default:
			add(m.Role, m.Text)
		}
		for _, call := range m.Calls {
			add("call", call.Name+" "+call.Arguments)
		}
	}
	return lines
}

// covered returns what a bound signature that follows messages stands for.
func (r *Request) covered(messages []Message) string {
	covered := fmt.Sprintf("%q %q", r.System, r.Tools)
	for _, m := range messages {
		covered += fmt.Sprintf("%s %q %q %q", m.Role, m.Text, m.Files, m.Calls)
	}
	return covered
}

// add appends a message that holds anything.
func (r *Request) add(m Message) {
	if m.Role == result || m.Text != "" || m.Thought != "" || len(m.Files)+len(m.Calls) > 0 {
		r.Messages = append(r.Messages, m)
	}
}

func (m *Message) say(text string) {
	if m.Text != "" && text != "" {
		m.Text += "\n"
	}
	m.Text += text
}
