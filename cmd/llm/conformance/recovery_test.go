package conformance

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kumi/cmd/llm/conformance/fake"
	"kumi/lib/wire"
)

// Whatever an unfinished answer leaves in a tool loop, the next request is valid and does not end in it.
func recovery(r *rig) {
	chat := r.start("chat")
	do := func(request string, body any) { r.must(chat.client.Do(r.deadline(), request, body, nil, nil)) }
	say := func(text string) { do("add", wire.Add{Message: wire.Message{Role: wire.User, Content: text}}) }
	turn := wire.Turn{Model: r.model(), Tools: wire.JSON(tools), Reasoning: "high", Write: true}
	step := func(turn wire.Turn, reply fake.Reply, after string) generated {
		g := chat.generate(turn, reply)
		if heard := g.request.Transcript(); !strings.HasSuffix(heard[len(heard)-1], after) {
			r.Fatalf("the request does not end in %q:\n%s", after, strings.Join(heard, "\n"))
		}
		for _, call := range g.Message.ToolCalls {
			do("add", wire.Add{Message: wire.Message{Role: wire.Tool, ToolCallID: call.ID, Content: "ran"}})
		}
		return g
	}
	do("open", wire.Open{Conversation: filepath.Join(r.work, "notes"), Create: true})
	say("Look around.")
	for after := range step(turn, full, "Look around.").request.Decisive {
		equal(r, fmt.Sprint("cut after ", after), step(turn, broken(full, "", fake.Break{After: after}), "ran").kind(), wire.KindCut)
	}
	r.heard(step(turn, second, "ran").request, slices.Concat(asked, said(full, "ran", "ran"))...)

	for _, turn.AllowCut = range []bool{false, true} {
		for _, reply := range []fake.Reply{{Thought: "Hm."}, {Thought: "Hm.", Text: "So far"}, full} {
			reply.Finish = strings.Fields(r.dialect.Finishes[fake.Limited])[0]
			step(turn, reply, "ran")
			say("[Go on.]")
			equal(r, "failure", step(turn, second, "[Go on.]").failure, nil)
		}
	}

	step(turn, closing, "ran")
	say("[As JSON.]")
	turn.Tools, turn.Schema = nil, wire.JSON(`{"type":"object","properties":{"ok":{"type":"boolean"}},"required":["ok"],"additionalProperties":false}`)
	equal(r, "the final answer", step(turn, fake.Reply{Text: `{"ok":true}`}, "[As JSON.]").Message.Content, `{"ok":true}`)
}
