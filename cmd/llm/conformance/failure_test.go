package conformance

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"kumi/cmd/llm/conformance/fake"
	"kumi/lib/wire"
)

// full has every kind of event that a stream can hold.
var full = fake.Reply{Thought: "Look first.", Text: "I will look.\n", Calls: []string{listing, greeting}}

func broken(reply fake.Reply, fault fake.Fault, at fake.Break) fake.Reply {
	reply.Fault, reply.Break = fault, &at
	return reply
}

// A stream that stops at any event, or within one, is whole only if nothing of the answer is missing.
func cut(r *rig) {
	llm := r.start("llm")
	whole := llm.generate(question(), full).request
	for after := range whole.Events {
		for _, at := range []fake.Break{{After: after}, {After: after, Half: true}, {After: after, Drop: true}, {After: after, Half: true, Drop: true}} {
			g, where := llm.generate(question(), broken(full, "", at)), fmt.Sprintf("%+v of %d", at, whole.Events)
			if g.failure == nil && after >= whole.Decisive {
				equal(r, where+": text", g.Message.Content, full.Text)
				equal(r, where+": calls", g.called, len(full.Calls))
				continue
			}
			if g.failure == nil || g.called > 0 {
				r.Fatalf("%s: got %d calls and %+v, want a failure", where, g.called, g.failure)
			}
			equal(r, where+": "+g.failure.Text, g.kind(), wire.KindCut)
			equal(r, where+": worth another try", g.failure.RetryAfter != nil, g.streamed == "")
			equal(r, where+": partial text", g.failure.Message.Content, g.streamed)
		}
	}

	// What has been printed is not asked for again.
	r.retries = 3
	decisive := llm.generate(question(), hello).request.Decisive
	r.server.Queue(broken(hello, "", fake.Break{After: decisive - 1}))
	equal(r, "stdout", strings.TrimSpace(r.run(1, "llm", "hi").stdout), hello.Text)
}

// An error after any event fails the answer, under its own kind.
func interrupted(r *rig) {
	llm := r.start("llm")
	for after := range llm.generate(question(), full).request.Decisive {
		for fault, kind := range map[fake.Fault]wire.Kind{fake.Overloaded: wire.KindOther, fake.Throttled: wire.KindRate} {
			g := llm.generate(question(), broken(full, fault, fake.Break{After: after}))
			if g.failure == nil || g.called > 0 {
				r.Fatalf("%s after %d events: got %d calls and %+v", fault, after, g.called, g.failure)
			}
			// Ollama gives no code in mid-stream, so its errors cannot be told apart.
			if r.dialect.Name != "ollama" && (g.kind() != kind || g.failure.RetryAfter == nil && g.streamed == "") {
				r.Fatalf("%s after %d events: got %+v, want one of kind %s that is worth another try", fault, after, g.failure, kind)
			}
		}
	}
}

var soon = http.Header{"Retry-After-Ms": {"1"}}

// What may pass is tried again, as often as is set, and the answer comes once.
func retry(r *rig) {
	r.retries = 2
	r.server.Queue(fake.Reply{Fault: fake.Overloaded, Header: soon}, fake.Reply{Fault: fake.Throttled, Header: soon}, hello)
	done := r.run(0, "llm", "hi")
	equal(r, "stdout", done.stdout, hello.Text+"\n")
	equal(r, "requests", len(done.requests), 3)

	r.server.Queue(fake.Reply{Fault: fake.Throttled, Header: soon, Forever: true})
	done = r.run(1, "llm", "--events", "hi")
	equal(r, "kind", done.event("error").Get("kind").Str, string(wire.KindRate))
	equal(r, "requests", len(done.requests), 3)
}

// Retry-After is passed on in each of its forms, and a long one fails at once.
func wait(r *rig) {
	llm := r.start("llm")
	for asked, seconds := range map[string]float64{"7": 7, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat): 3600} {
		g := llm.generate(question(), fake.Reply{Fault: fake.Throttled, Header: http.Header{"Retry-After": {asked}}})
		if g.failure == nil || g.failure.RetryAfter == nil || *g.failure.RetryAfter > seconds || *g.failure.RetryAfter < seconds*0.9 {
			r.Errorf("Retry-After %s: got %+v", asked, g.failure)
		}
	}
	r.retries = 3
	r.server.Queue(fake.Reply{Fault: fake.Throttled, Header: http.Header{"Retry-After": {"10800"}}})
	r.run(1, "llm", "hi")
}

// What will not pass has its own kind and exit status, and is not tried again.
func refusal(r *rig) {
	r.retries = 3
	for fault, kind := range map[fake.Fault]wire.Kind{fake.Overflow: wire.KindOverflow, fake.BadKey: wire.KindAuth, fake.NoModel: wire.KindConfig} {
		r.server.Queue(fake.Reply{Fault: fault, Forever: true})
		done := r.run(map[bool]int{true: 1, false: 3}[fault == fake.Overflow], "llm", "--events", "hi")
		equal(r, string(fault), done.event("error").Get("kind").Str, string(kind))
		equal(r, string(fault)+": tried again", done.event("retry").Exists(), false)
	}
}
