package conformance

import (
	"bytes"
	"image"
	"image/png"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/cmd/llm/conformance/fake"
	"kumi/lib/wire"
)

// awkward is text that each layer of quoting could spoil.
const awkward = "Grüße, \"世界\" 🙂\\n\n\ndata: [DONE]\n\t<b>&</b>"

var hello = fake.Reply{Text: "Hello there."}

// Text and the system prompt arrive as they were, and reasoning stays off stdout.
func text(r *rig) {
	r.server.Queue(fake.Reply{Thought: "A greeting.", Text: awkward})
	done := r.run(0, "llm", "--show-reasoning", "-s", "Be brief. "+awkward, awkward)
	equal(r, "stdout", done.stdout, awkward+"\n")
	equal(r, "reasoning is shown", strings.Contains(done.stderr, "A greeting."), r.dialect.Thinks)
	equal(r, "system prompt", done.last().System, "Be brief. "+awkward)
	r.heard(done.last(), "user: "+awkward)
}

// One option sets the token limit, and an answer that meets it is not whole.
func limit(r *rig) {
	r.server.Queue(fake.Reply{Text: "Once upon", Finish: r.dialect.Finishes[fake.Limited], Forever: true})
	done := r.run(1, "llm", "-o", "max_tokens=70", "Tell a story.")
	equal(r, "limit", done.last().Limit, 70)
	equal(r, "stdout", strings.TrimSpace(done.stdout), "Once upon")
	equal(r, "the limit is named in "+done.stderr, strings.Contains(done.stderr, "token limit"), true)
	done = r.run(0, "llm", "--events", "--allow-cut", "-o", "max_tokens=70", "Tell a story.")
	equal(r, "finish", done.event("done").Get("finish").Str, wire.FinishLength)
}

// Images and PDFs arrive whole and in order, under names that not every service allows.
func files(r *rig) {
	var picture bytes.Buffer
	r.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	const name = "Q3  résumé_v1.2.pdf"
	const document = "%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"
	r.write(filepath.Join(r.work, "picture"), picture.String())
	r.write(filepath.Join(r.work, name), document)
	seen, read := "file: "+fake.File("image/png", picture.Bytes()), "file: "+fake.File("application/pdf", []byte(document))

	r.server.Queue(hello, hello)
	// A driver may add each file's name to the text.
	check := func(done outcome, want ...string) {
		got := strings.Join(done.last().Transcript(), "\n")
		equal(r, got, strings.HasPrefix(got, strings.Join(want, "\n")+"\nuser: ") && strings.Contains(got, "Look."), true)
	}
	check(r.run(0, "llm", "-a", "picture", "Look."), seen)
	if !r.dialect.NoPDF {
		check(r.run(0, "llm", "-a", name, "-a", "picture", "-a", name, "Look."), read, seen, read)
	}
}

// A schema is asked for in a form that the service takes, and what the service cannot enforce is still checked.
func schema(r *rig) {
	const (
		closed = `{"type":"object","properties":{"name":{"type":"string"},"age":{"type":"integer"}},"required":["name","age"],"additionalProperties":false}`
		loose  = `{"type":"object","properties":{"name":{"type":"string"},"age":{"type":"integer","minimum":0},` +
			`"pets":{"type":"array","maxItems":3,"items":{"type":"object","properties":{"kind":{"type":"string"}}}}},"required":["name"]}`
		valid = `{"name":"Ada","age":36}`
	)
	for _, asked := range []string{closed, loose, "name, age int"} {
		r.server.Queue(fake.Reply{Thought: "She is 36.", Text: valid})
		done := r.run(0, "llm", "--schema", asked, "Who?")
		equal(r, "stdout", gjson.Get(done.stdout, "@ugly").Raw, valid)
		sent := gjson.Parse(done.last().Schema)
		equal(r, "the first properties in "+sent.Raw, sent.Get("properties.@keys.[0,1]").Raw, `["name","age"]`)
	}
	r.server.Queue(fake.Reply{Text: `{"name":"Ada","age":-1}`, Forever: true})
	r.run(1, "llm", "--schema", loose, "Who?")
}

// Tokens are counted in one way, however the service adds them up.
func usage(r *rig) {
	r.server.Queue(fake.Reply{Thought: "Hm.", Text: "Hi."})
	var got wire.Usage
	r.must(wire.Decode([]byte(r.run(0, "llm", "--events", "hi").event("usage").Raw), &got))
	want := wire.Usage{InputTokens: fake.InputTokens, OutputTokens: fake.OutputTokens, CachedTokens: fake.CachedTokens, Cost: got.Cost}
	if strings.Contains(r.dialect.Counts, "written") {
		want.CacheWriteTokens = fake.CacheWriteTokens
	}
	if strings.Contains(r.dialect.Counts, "reasoning") {
		want.ReasoningTokens = fake.ReasoningTokens
	}
	equal(r, "usage", got, want)
}

// Each level of reasoning is put in words that the model takes.
func effort(r *rig) {
	llm := r.start("llm")
	for _, level := range []string{"off", "low", "medium", "high"} {
		body := question()
		body.Reasoning = level
		g := llm.generate(body, hello)
		equal(r, level, g.failure, nil)
		if level == "off" || level == "high" {
			equal(r, "reasons at "+level, g.request.Reasons, level == "high")
		}
	}
}

// Only a reason that says so makes an answer whole, and no other lets a call through.
func finish(r *rig) {
	llm := r.start("llm")
	kinds := map[fake.Outcome]wire.Kind{fake.Limited: wire.KindLength, fake.Refused: wire.KindRefused}
	for _, meaning := range []fake.Outcome{fake.Whole, fake.Limited, fake.Refused, fake.Failed} {
		reasons := strings.Fields(r.dialect.Finishes[meaning])
		if meaning == fake.Failed {
			reasons = append(reasons, "never_heard_of")
		}
		for _, reason := range reasons {
			for _, calls := range [][]string{nil, {listing}} {
				g := llm.generate(question(), fake.Reply{Text: hello.Text, Calls: calls, Finish: reason})
				equal(r, reason+": text", g.streamed, hello.Text)
				if meaning == fake.Whole {
					equal(r, reason, g.failure, nil)
					equal(r, reason+": calls", g.called, len(calls))
					continue
				}
				equal(r, reason+": fails", g.failure != nil, true)
				equal(r, reason+": calls", g.called, 0)
				if kind, known := kinds[meaning]; known {
					equal(r, reason, g.kind(), kind)
				}
			}
		}
	}
}
