package conformance

import (
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"

	"kumi/cmd/llm/conformance/fake"
	"kumi/lib/wire"
)

// Histories that edits, interruptions and other models leave are taken, and lose none of their words.
func histories(r *rig) {
	say := func(role, text string) wire.Message { return wire.Message{Role: role, Content: text} }
	call := func(id, name, arguments string) wire.Message {
		return wire.Message{Role: wire.Assistant, ToolCalls: []wire.ToolCall{{ID: id, Name: name, Arguments: arguments}}}
	}
	result := func(id, text string) wire.Message {
		return wire.Message{Role: wire.Tool, ToolCallID: id, Content: text}
	}
	ask, long := say(wire.User, "Aardvark"), strings.Repeat("id|", 30)
	seen := result("a", "Badger")
	picture, _ := base64.StdEncoding.DecodeString("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==")
	seen.Attachments = []wire.Attachment{{Data: picture, MIME: "image/png"}}

	for name, messages := range map[string][]wire.Message{
		"one role twice":       {ask, say(wire.User, "Badger"), say(wire.Assistant, "Camel"), say(wire.Assistant, "Dingo"), say(wire.User, "Eland")},
		"an answer first":      {say(wire.Assistant, "Badger"), ask},
		"an empty answer":      {ask, say(wire.Assistant, ""), say(wire.User, "Badger")},
		"a late system prompt": {ask, say(wire.Assistant, "Badger"), say(wire.System, "Camel"), say(wire.User, "Dingo")},
		"malformed arguments":  {ask, call("a", "shell", `{"comm`), result("a", "Badger")},
		"one id twice":         {ask, call("call_0", "shell", listing), result("call_0", "Badger"), call("call_0", "shell", greeting), result("call_0", "Camel")},
		"a long id":            {ask, call(long, "shell", listing), result(long, "Badger")},
		"a made-up tool":       {ask, call("a", "functions.shell <|channel|>", listing), result("a", "Badger")},
		"an image as a result": {ask, call("a", "shell", listing), seen},
	} {
		r.sub(name, func(r *rig) {
			body := question()
			body.Messages = messages
			g := r.start("llm").generate(body, hello)
			equal(r, "failure", g.failure, nil)
			heard := g.request.System + strings.Join(g.request.Transcript(), "\n")
			for _, m := range messages {
				equal(r, m.Content+" is in "+heard, strings.Contains(heard, m.Content), true)
				equal(r, "the image is in "+heard, m.Attachments == nil || strings.Contains(heard, fake.File("image/png", picture)), true)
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
