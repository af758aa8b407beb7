package conformance

import (
	"path/filepath"
	"slices"
	"strings"

	"kumi/cmd/llm/conformance/fake"
	"kumi/lib/wire"
)

// Histories that edits, interruptions and other models leave are taken, and lose none of their words.
func histories(r *rig) {
	say := func(role, text string) wire.Message { return wire.Message{Role: role, Content: text} }
	call := func(id, arguments string) wire.Message {
		return wire.Message{Role: wire.Assistant, ToolCalls: []wire.ToolCall{{ID: id, Name: "shell", Arguments: arguments}}}
	}
	result := func(id, text string) wire.Message {
		return wire.Message{Role: wire.Tool, ToolCallID: id, Content: text}
	}
	ask, long := say(wire.User, "Aardvark"), strings.Repeat("id|", 30)

	for name, messages := range map[string][]wire.Message{
		"one role twice":       {ask, say(wire.User, "Badger"), say(wire.Assistant, "Camel"), say(wire.Assistant, "Dingo"), say(wire.User, "Eland")},
		"an answer first":      {say(wire.Assistant, "Badger"), ask},
		"a late system prompt": {ask, say(wire.Assistant, "Badger"), say(wire.System, "Camel"), say(wire.User, "Dingo")},
		"malformed arguments":  {ask, call("a", `{"comm`), result("a", "Badger")},
		"one id twice":         {ask, call("call_0", listing), result("call_0", "Badger"), call("call_0", greeting), result("call_0", "Camel")},
		"a long id":            {ask, call(long, listing), result(long, "Badger")},
	} {
		r.sub(name, func(r *rig) {
			body := question()
			body.Messages = messages
			g := r.start("llm").generate(body, hello)
			equal(r, "failure", g.failure, nil)
			heard := g.request.System + strings.Join(g.request.Transcript(), "\n")
			for _, m := range messages {
				equal(r, m.Content+" is in "+heard, strings.Contains(heard, m.Content), true)
			}
		})
	}
}

// An overflow in the middle of a signed tool loop ends in a shorter request that the service takes.
func compaction(r *rig) {
	conversation, wordy := filepath.Join(r.work, "notes"), full
	wordy.Text = strings.Repeat("There is much to see. ", 200)
	r.turn(conversation, wordy, question().Messages...)
	for range 3 {
		r.turn(conversation, wordy)
	}
	heard := withoutThoughts(r.turn(conversation, fake.Reply{Thought: "Hm.", Text: "In short, a lot.", Context: 12000}).Transcript())
	equal(r, "the summary is in "+heard[0], strings.Contains(heard[0], "In short, a lot."), true)
	last := withoutThoughts(said(wordy, fullResults...))
	equal(r, "the last step is whole", len(heard) > len(last) && slices.Equal(heard[len(heard)-len(last):], last), true)
	r.turn(conversation, hello, wire.Message{Role: wire.User, Content: "Go on."})
}
