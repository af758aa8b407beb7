package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/cmd/llm/conformance/fake"
	"kumi/lib/wire"
)

const (
	listing   = `{"command":"echo one"}`
	greeting  = `{"command":"echo 'zwei ☃'"}`
	arguments = `{"type":"object","properties":{"command":{"type":"string"},"timeout":{"type":"number"}}}`
	tools     = `[{"name":"shell","description":"Run a command.","parameters":` + arguments + `}]`
)

func question() wire.Generate[wire.Message] {
	return wire.Generate[wire.Message]{
		Messages: []wire.Message{{Role: wire.User, Content: "Look around."}},
		Tools:    []wire.ToolSpec{{Name: "shell", Description: "Run a command.", Parameters: wire.JSON(arguments)}},
	}
}

// said returns a reply as a service hears it later, with a result for each call.
func said(reply fake.Reply, results ...string) (lines []string) {
	lines = append(lines, "thought: "+reply.Thought)
	if text := strings.TrimSpace(reply.Text); text != "" {
		lines = append(lines, "assistant: "+text)
	}
	for _, call := range reply.Calls {
		lines = append(lines, "call: shell "+call)
	}
	for i, result := range results {
		lines = append(lines, "result of "+reply.Calls[i]+": "+result)
	}
	return lines
}

var asked = []string{"user: Look around."}

// Parallel calls come out whole, even one with no arguments, and each result goes back to its own, even an empty one.
func calls(r *rig) {
	llm, body := r.start("llm"), question()
	reply := fake.Reply{Thought: awkward, Calls: []string{listing, greeting, "{}"}}
	g := llm.generate(body, reply)
	if g.Finish != wire.FinishToolCalls || len(g.Message.ToolCalls) != 3 {
		r.Fatalf("got %+v, %v", g.Answer, g.failure)
	}
	equal(r, "tool", g.request.Tools[0], fake.Tool{Name: "shell", Description: "Run a command.", Schema: arguments})
	body.Messages = append(body.Messages, g.Message)
	for i, result := range []string{"one", awkward, ""} {
		equal(r, "arguments", g.Message.ToolCalls[i].Arguments, reply.Calls[i])
		body.Messages = append(body.Messages, wire.Message{Role: wire.Tool, ToolCallID: g.Message.ToolCalls[i].ID, Content: result})
	}
	request := llm.generate(body, hello).request
	// Some services take no empty text, so the words for an empty result are the driver's to choose.
	request.Messages = request.Messages[:len(request.Messages)-1]
	r.heard(request, slices.Concat(asked, said(reply, "one", awkward))...)
}

// outputOnly leaves only the first line of each result, without what agent adds.
func outputOnly(request *fake.Request) *fake.Request {
	for i, m := range request.Messages {
		if m.Answers.Name != "" {
			request.Messages[i].Text, _, _ = strings.Cut(m.Text, "\n")
		}
	}
	return request
}

var (
	second  = fake.Reply{Thought: " Once more,\n\nwith a newline at the end.\n", Text: "\n\n", Calls: []string{greeting}}
	closing = fake.Reply{Thought: "That is all.", Text: "Done.\n"}
)

// The agent's loop sends each thought back, and asks for the cache where that is needed.
func loop(r *rig) {
	r.server.Queue(full, second, closing)
	done := r.run(0, "agent", "--yolo", "-m", "Look around.")
	equal(r, "stdout", done.stdout, "Done.\n")
	r.heard(outputOnly(done.last()), slices.Concat(asked, said(full, "one", "zwei ☃"), said(second, "zwei ☃"))...)
	for _, request := range done.requests[1:] {
		equal(r, "the cache is asked for", request.Caches, r.dialect.AsksCache)
	}
}

// New processes send the same thoughts back: agent in the middle of its loop, and chat between turns.
func restart(r *rig) {
	r.server.Queue(full, second, closing, closing, hello)
	r.run(1, "agent", "--yolo", "--max-steps", "1", "-m", "Look around.")
	done := r.run(0, "agent", "--yolo", "-c", "-m", "Go on.")
	r.heard(outputOnly(done.last()), slices.Concat(asked, said(full, "one", "zwei ☃"), []string{"user: Go on."}, said(second, "zwei ☃"))...)

	conversation := strings.TrimSpace(r.run(0, "chat", "new").stdout)
	r.run(0, "chat", "-c", conversation, "say", "Look around.")
	request := r.run(0, "chat", "-c", conversation, "say", "Go on.").last()
	// Only a signed thought has to outlast its turn.
	if want := slices.Concat(asked, said(closing), []string{"user: Go on."}); !slices.Equal(request.Transcript(), withoutThoughts(want)) || r.dialect.Binds {
		r.heard(request, want...)
	}
}

// turn has a new chat process answer a conversation, to which it first adds messages, and then adds a result for each call.
func (r *rig) turn(conversation string, reply fake.Reply, added ...wire.Message) *fake.Request {
	r.Helper()
	chat := r.start("chat")
	defer chat.stop()
	add := func(m wire.Message) { r.must(chat.client.Do(r.deadline(), "add", wire.Add{Message: m}, nil, nil)) }
	r.must(chat.client.Do(r.deadline(), "open", wire.Open{Conversation: conversation, Create: true}, nil, nil))
	for _, m := range added {
		add(m)
	}
	g := chat.generate(wire.Turn{Model: r.model(), Tools: wire.JSON(tools), Reasoning: "high", Write: true}, reply)
	if g.failure != nil {
		r.Fatal(g.failure)
	}
	for _, call := range g.Message.ToolCalls {
		add(wire.Message{Role: wire.Tool, ToolCallID: call.ID, Content: "ran " + gjson.Get(call.Arguments, "command").Str})
	}
	return g.request
}

var (
	fullResults = []string{"ran echo one", "ran echo 'zwei ☃'"}
	fullTurn    = said(full, fullResults...)
	secondTurn  = said(second, "ran echo 'zwei ☃'")
)

// After an edit, no signature goes back that the service would refuse.
func edit(r *rig) {
	conversation := filepath.Join(r.work, "notes")
	r.turn(conversation, full, question().Messages...)
	questions, _ := filepath.Glob(filepath.Join(conversation, "*-user.md"))
	r.write(questions[0], "Look again.\n")
	got := withoutThoughts(r.turn(conversation, hello).Transcript())
	equal(r, "conversation", strings.Join(got, "\n"), strings.Join(withoutThoughts(append([]string{"user: Look again."}, fullTurn...)), "\n"))
}

// A conversation goes to every other dialect in the middle of a tool loop, and comes back.
func pairs(r *rig) {
	if r.dialect.Like != "" {
		r.Skip("it has the format of " + r.dialect.Like)
	}
	first, start := r.dialect, filepath.Join(r.work, "start")
	r.turn(start, full, question().Messages...)
	for _, other := range fake.Dialects {
		if other == first || other.Like != "" {
			continue
		}
		r.sub(other.Name, func(r *rig) {
			conversation := filepath.Join(r.work, other.Name)
			r.must(os.CopyFS(conversation, os.DirFS(start)))
			r.dialect = other
			r.heardAfterChange(r.turn(conversation, second), slices.Concat(asked, withoutThoughts(fullTurn)))
			r.dialect = first
			r.heardAfterChange(r.turn(conversation, hello), slices.Concat(asked, fullTurn, withoutThoughts(secondTurn)))
		})
	}
}

// heardAfterChange lets a service that takes plain thoughts have those of another model too.
func (r *rig) heardAfterChange(request *fake.Request, want []string) {
	r.Helper()
	request.Messages = slices.Clone(request.Messages)
	for i, m := range request.Messages {
		if !slices.Contains(want, "thought: "+m.Thought) {
			request.Messages[i].Thought = ""
		}
	}
	r.heard(request, want...)
}

// An agent's session goes on under the next dialect, and then in chat, which offers no tools.
func handover(r *rig) {
	r.server.Queue(full, second, closing, hello)
	r.run(1, "agent", "--yolo", "--max-steps", "1", "--session", "work", "-m", "Look around.")
	r.dialect = fake.Dialects[(slices.Index(fake.Dialects, r.dialect)+2)%len(fake.Dialects)]
	done := r.run(0, "agent", "--yolo", "--session", "work", "--model", r.model(), "-m", "Go on.")
	r.heardAfterChange(outputOnly(done.last()),
		slices.Concat(asked, withoutThoughts(said(full, "one", "zwei ☃")), []string{"user: Go on."}, said(second, "zwei ☃")))
	heard := strings.Join(r.run(0, "chat", "-c", "work", "say", "What did you see?").last().Transcript(), "\n")
	equal(r, "the commands and their output are in "+heard, strings.Count(heard, "zwei ☃") >= 4, true)
}
