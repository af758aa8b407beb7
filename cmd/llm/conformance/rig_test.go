// Package conformance runs each case over every dialect, through the built
// programs. docs/providers.md describes it.
package conformance

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"kumi/cmd/llm/conformance/fake"
	"kumi/lib/rpc"
	"kumi/lib/scripttest"
	"kumi/lib/wire"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

// rig is a home and a server of one case's own, with one dialect set as the default.
type rig struct {
	*testing.T
	dialect   *fake.Dialect
	server    *fake.Server
	bin, work string
	retries   int
}

var cases = map[string]func(*rig){
	"text": text, "limit": limit, "files": files, "schema": schema, "usage": usage, "effort": effort, "finish": finish,
	"calls": calls, "histories": histories, "compaction": compaction,
	"loop": loop, "restart": restart, "edit": edit, "handover": handover, "pairs": pairs,
	"cut": cut, "recovery": recovery, "interrupted": interrupted, "retry": retry, "wait": wait, "refusal": refusal,
}

func TestDialects(t *testing.T) {
	bin := scripttest.Bin(t)
	for name, run := range cases {
		for _, dialect := range fake.Dialects {
			t.Run(name+"/"+dialect.Name, func(t *testing.T) {
				t.Parallel()
				r := &rig{T: t, dialect: dialect, server: fake.Start(), bin: bin, work: t.TempDir()}
				t.Cleanup(r.server.Close)
				run(r)
			})
		}
	}
}

// sub runs a part of a case that can fail by itself.
func (r *rig) sub(name string, run func(*rig)) {
	r.Run(name, func(t *testing.T) {
		part := *r
		part.T = t
		run(&part)
	})
}

func (r *rig) provider() string { return cmp.Or(r.dialect.Provider, r.dialect.Name) }
func (r *rig) model() string    { return r.provider() + "/" + r.dialect.Model }

func (r *rig) write(path, content string) {
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, []byte(content), 0o600))
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// deadline ends a program that hangs.
func (r *rig) deadline() context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	r.Cleanup(cancel)
	return ctx
}

func (r *rig) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.deadline(), filepath.Join(r.bin, program), args...)
	cmd.Dir = r.work
	variables := scripttest.Environment(r.bin, r.work, r.server.Server)
	for name, value := range variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	for _, variable := range r.dialect.Env {
		cmd.Env = append(cmd.Env, r.server.Locate(r.dialect, variable))
	}
	r.write(variables["CONFIG"], fmt.Sprintf("model = %q\nretries = %d\n[providers.%s]\n%s\n",
		r.model(), r.retries, r.provider(), r.server.Locate(r.dialect, r.dialect.Settings)))
	return cmd
}

// outcome is what a program did.
type outcome struct {
	stdout, stderr string
	requests       []*fake.Request
}

// run runs a command line, which must exit with status and have no request refused.
func (r *rig) run(status int, program string, args ...string) outcome {
	r.Helper()
	cmd := r.command(program, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	requests := r.requests()
	if cmd.ProcessState.ExitCode() != status {
		r.Fatalf("%s %q: %v, want exit status %d\n%s%s", program, args, err, status, &stdout, &stderr)
	}
	return outcome{stdout.String(), stderr.String(), requests}
}

func (r *rig) requests() []*fake.Request {
	r.Helper()
	requests, refusals := r.server.Take()
	if len(refusals) > 0 {
		r.Fatal(refusals[0])
	}
	return requests
}

// event returns the last event of a type.
func (o outcome) event(kind string) gjson.Result {
	return gjson.Get(o.stdout, `..#(type=="`+kind+`")#|@reverse|0`)
}

func (o outcome) last() *fake.Request { return o.requests[len(o.requests)-1] }

// coprocess is a program under --rpc, which spares the cases that make many requests a start for each.
type coprocess struct {
	*rig
	client *rpc.Client
	stop   func()
}

func (r *rig) start(program string) coprocess {
	cmd := r.command(program, "--rpc")
	requests, err := cmd.StdinPipe()
	r.must(err)
	events, err := cmd.StdoutPipe()
	r.must(err)
	r.must(cmd.Start())
	stop := func() {
		_ = requests.Close()
		_ = cmd.Wait()
	}
	r.Cleanup(stop)
	return coprocess{r, rpc.NewClient(program, events, requests), stop}
}

// generated is the end of a generate request, with the text and calls that came as events before it.
type generated struct {
	wire.Answer
	failure  *wire.Failure
	streamed string
	called   int
	request  *fake.Request
}

func (c coprocess) generate(body any, reply fake.Reply) (g generated) {
	c.Helper()
	reply.Forever = true
	c.server.Queue(reply)
	err := c.client.Do(c.deadline(), "generate", body, &g.Answer, func(event rpc.Line) error {
		switch event.Type {
		case "text":
			g.streamed += gjson.GetBytes(event.JSON, "text").Str
		case "tool_call":
			g.called++
		}
		return nil
	})
	requests := c.requests()
	if len(requests) == 0 {
		c.Fatalf("nothing was asked: %v", err)
	}
	if g.request = requests[len(requests)-1]; err != nil {
		g.failure = wire.AsFailure(err)
	}
	return g
}

func (g generated) kind() wire.Kind {
	if g.failure == nil {
		return ""
	}
	return g.failure.Kind
}

func equal[T comparable](r *rig, what string, got, want T) {
	r.Helper()
	if got != want {
		r.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// heard checks the conversation that a service was sent. Thoughts count only where they must come back.
func (r *rig) heard(request *fake.Request, want ...string) {
	r.Helper()
	got, want := request.Transcript(), slices.Clone(want)
	if !r.dialect.Signs {
		want = withoutThoughts(want)
	}
	// Some of Mistral's servers take no user's message straight after a result, so llm puts this between.
	if at := slices.Index(got, "assistant: (empty)"); r.dialect.Name == "mistral" && at > 0 && strings.HasPrefix(got[at-1], "result of ") {
		got = slices.Delete(got, at, at+1)
	}
	if !slices.Equal(got, want) {
		r.Errorf("%s was sent:\n%s\nwant:\n%s", r.dialect.Name, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func withoutThoughts(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.HasPrefix(line, "thought: ") })
}
