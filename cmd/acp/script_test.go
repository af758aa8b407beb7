package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

// TestScripts gives the scripts an editor that shares no code with the SDK.
//
//	editor [FLAG…]        starts acp, whose stderr goes to acp.log
//	call METHOD [PARAMS]  sends a request and waits for its answer; with ! that must be an error
//	prompt TEXT           is call for a prompt
//	post METHOD [PARAMS]  sends a request; post prompt TEXT and post cancel are short forms
//	send FILE             sends a file's lines as they are
//	until TEXT            waits for a message that holds the text
//	heard TEXT            is until, unless such a message has come already
//	choose OPTION         answers the last request for permission; or with cancelled, does not
//	answer                waits for the answer to the last request
//	leave eof|term|kill   goes away, and waits until acp has ended
//
// PARAMS is JSON or @FILE, in which variables are expanded. They have the session $S, the folder app and no
// MCP servers, unless they say otherwise. What has arrived goes to stdout, each update without its envelope.
func TestScripts(t *testing.T) {
	commands := scripttest.Commands{"editor": startEditor}
	for name, run := range map[string]func(*editor, bool, []string){
		"call":   func(e *editor, negated bool, args []string) { e.post(args); e.answer(negated) },
		"prompt": func(e *editor, negated bool, args []string) { e.post([]string{"prompt", args[0]}); e.answer(negated) },
		"post":   func(e *editor, _ bool, args []string) { e.post(args) },
		"send":   func(e *editor, _ bool, args []string) { e.write(os.Expand(e.ReadFile(args[0]), e.Getenv)) },
		"answer": func(e *editor, negated bool, _ []string) { e.answer(negated) },
		"until": func(e *editor, _ bool, args []string) {
			e.until(func(message gjson.Result) bool { return strings.Contains(message.Raw, args[0]) })
		},
		"heard": func(e *editor, _ bool, args []string) {
			if !strings.Contains(e.all.String(), args[0]) {
				e.until(func(message gjson.Result) bool { return strings.Contains(message.Raw, args[0]) })
			}
		},
		"choose": func(e *editor, _ bool, args []string) { e.choose(args[0]) },
		"leave":  func(e *editor, _ bool, args []string) { e.leave(args[0]) },
	} {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			run(*ts.Value(editorKey{}).(**editor), negated, args)
		}
	}
	params := scripttest.Params(t, "acp", commands)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Values[editorKey{}] = new(*editor)
		return setup(env)
	}
	testscript.Run(t, params)
}

type editorKey struct{}

// longestLine is what the strictest editor takes.
const longestLine = 10 << 20

type editor struct {
	*testscript.TestScript
	cmd      *exec.Cmd
	stdin    io.WriteCloser
	lines    chan string
	lastID   int
	question string
	all      strings.Builder
}

func startEditor(ts *testscript.TestScript, _ bool, args []string) {
	e := &editor{TestScript: ts, cmd: exec.Command(ts.Getenv("BIN")+"/acp", append([]string{"--"}, args...)...), lines: make(chan string, 1<<16)}
	ts.Check(os.MkdirAll(ts.MkAbs("app"), 0o700))
	ts.Check(ts.Exec("env", "-0"))
	e.cmd.Env, e.cmd.Dir = strings.Split(strings.TrimSuffix(ts.ReadFile("stdout"), "\x00"), "\x00"), ts.MkAbs(".")
	log, err := os.Create(ts.MkAbs("acp.log"))
	ts.Check(err)
	defer log.Close()
	e.cmd.Stderr = log
	e.stdin, err = e.cmd.StdinPipe()
	ts.Check(err)
	stdout, err := e.cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(e.cmd.Start())
	go func() {
		defer close(e.lines)
		lines := bufio.NewScanner(stdout)
		for lines.Buffer(nil, longestLine); lines.Scan(); {
			e.lines <- lines.Text()
		}
	}()
	ts.Defer(func() {
		_ = e.stdin.Close()
		_ = e.cmd.Wait()
	})
	*ts.Value(editorKey{}).(**editor) = e
	e.post([]string{"initialize", `{"protocolVersion":1,"clientCapabilities":{` + ts.Getenv("CAPABILITIES") + `}}`})
	e.answer(false)
}

func (e *editor) write(text string) {
	_, err := io.WriteString(e.stdin, text)
	e.Check(err)
}

func (e *editor) post(args []string) {
	method, params := args[0], map[string]any{"sessionId": e.Getenv("S")}
	switch method {
	case "cancel":
		e.write(fmt.Sprintf(`{"jsonrpc":"2.0","method":"session/cancel","params":{"sessionId":%q}}`+"\n", e.Getenv("S")))
		return
	case "prompt":
		method, params["prompt"], args = "session/prompt", []any{map[string]string{"type": "text", "text": args[1]}}, args[:1]
	case "session/new", "session/load", "session/resume":
		params["cwd"], params["mcpServers"] = e.MkAbs("app"), []any{}
	}
	for _, given := range args[1:] {
		if name, isFile := strings.CutPrefix(given, "@"); isFile {
			given = e.ReadFile(name)
		}
		e.Check(json.Unmarshal([]byte(os.Expand(given, e.Getenv)), &params))
	}
	e.lastID++
	var line bytes.Buffer
	e.Check(json.NewEncoder(&line).Encode(map[string]any{"jsonrpc": "2.0", "id": e.lastID, "method": method, "params": params}))
	e.write(line.String())
}

func (e *editor) until(found func(gjson.Result) bool) gjson.Result {
	for overdue := time.After(time.Minute); ; {
		select {
		case line, open := <-e.lines:
			e.all.WriteString(line)
			message := gjson.Parse(line)
			if !open || !gjson.Valid(line) || message.Get("jsonrpc").Str != "2.0" {
				e.Fatalf("acp wrote %.200q, which is no JSON-RPC; its log has %s", line, e.ReadFile("acp.log"))
			}
			if message.Get("method").Str == "session/request_permission" {
				e.question = message.Get("id").Raw
			}
			if update := message.Get("params.update"); update.Exists() {
				line = update.Raw
			}
			if _, _ = fmt.Fprintln(e.Stdout(), line); found(message) {
				return message
			}
		case <-overdue:
			e.Fatalf("gave up waiting; acp's log has %s", e.ReadFile("acp.log"))
		}
	}
}

func (e *editor) answer(isError bool) {
	answer := e.until(func(message gjson.Result) bool {
		return !message.Get("method").Exists() && message.Get("id").Raw == strconv.Itoa(e.lastID)
	})
	if answer.Get("error").Exists() != isError {
		e.Fatalf("the answer is %.2000s", answer.Raw)
	}
	if id := answer.Get("result.sessionId"); id.Exists() {
		e.Setenv("S", id.Str)
		e.until(func(message gjson.Result) bool { return message.Get("params.update.availableCommands").Exists() })
	}
}

func (e *editor) choose(option string) {
	outcome := fmt.Sprintf(`{"outcome":"selected","optionId":%q}`, option)
	if option == "cancelled" {
		outcome = `{"outcome":"cancelled"}`
	}
	e.write(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"outcome":%s}}`+"\n", e.question, outcome))
}

func (e *editor) leave(how string) {
	if at := slices.Index([]string{"term", "kill"}, how); at >= 0 {
		e.Check(e.cmd.Process.Signal([]syscall.Signal{syscall.SIGTERM, syscall.SIGKILL}[at]))
	} else {
		e.Check(e.stdin.Close())
	}
	for line := range e.lines {
		_, _ = fmt.Fprintln(e.Stdout(), line)
	}
	_ = e.cmd.Wait()
	_, _ = fmt.Fprintln(e.Stderr(), e.cmd.ProcessState)
}
