// Package driver holds what llm's drivers share.
package driver

import (
	"cmp"
	"strings"

	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Request is llm's request to generate or count. Its content stays encoded, since it is only passed on.
type Request = wire.Generate[Message]

// Message is one message of a Request. Its attachments are data with a type, and are never text.
type Message = wire.MessageOf[wire.JSON]

// Reply gathers an answer, and passes its text on at each Flush.
type Reply struct {
	Emit            rpc.Emit
	Text, Reasoning strings.Builder
	// Busy says that something else has arrived, such as a call's arguments, which puts off llm's idle timeout.
	Busy bool

	textSent, reasoningSent int
}

// Flush sends what has arrived since the last one.
func (r *Reply) Flush() error {
	if r.Busy {
		r.Busy = false
		if err := r.Emit("progress", wire.Text{}); err != nil {
			return err
		}
	}
	return cmp.Or(r.send("reasoning", r.Reasoning.String(), &r.reasoningSent), r.send("text", r.Text.String(), &r.textSent))
}

func (r *Reply) send(kind, all string, sent *int) error {
	if *sent == len(all) {
		return nil
	}
	fresh := all[*sent:]
	*sent = len(all)
	return r.Emit(kind, wire.Text{Text: fresh})
}

// Message returns what has been gathered.
func (r *Reply) Message() wire.Message {
	return wire.Message{Role: wire.Assistant, Content: r.Text.String(), Reasoning: r.Reasoning.String()}
}
