package cases

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/creack/pty"
	"github.com/tidwall/gjson"

	"kumi/util/bench/internal/rig"
)

// way is one way in to a command. Its run gives what came back.
type way struct {
	// name starts with the command's words, or with the protocol's.
	name string
	run  func(context.Context, *scene) (rig.Sample, []byte, error)
	// members are those of a call of a tool.
	members string
}

func cli(line string) way {
	return way{name: line, run: func(ctx context.Context, s *scene) (rig.Sample, []byte, error) {
		outcome, err := s.shell(ctx, "exec "+line)
		return outcome.Sample, outcome.Stdout, err
	}}
}

// inAgent has the model run a line in the agent's shell, and gives the request that holds its result.
func inAgent(line string) way {
	return way{name: line + ", in the agent's shell", run: func(ctx context.Context, s *scene) (rig.Sample, []byte, error) {
		outcome, err := s.Run(ctx, rig.Kumi("agent", "-m", question), "", s.serving(kumiDialect.Task([]string{s.expand(line)}, lastWords)))
		return outcome.Sample, bytes.Clone(outcome.LastRequest), err
	}}
}

// metered is for a program that is talked to. Once it has ended, peak gives its memory or that of its largest child.
func (s *scene) metered(line string) (client rig.Client, peak func() int64) {
	meter, _ := s.Argv(rig.Meter) // bash says if it is missing
	return s.script(`exec "$1" "${0%/*}"/` + line + " 3>~/figures").With(meter...), func() (peak int64) {
		figures, _ := os.ReadFile(s.Path("figures"))
		_, _ = fmt.Sscan(string(figures), new(int64), &peak)
		return peak
	}
}

// conversing sends each request once the one before has ended, times the one at an index, and gives what came of the last.
func conversing(name, line, end string, timed int, requests ...string) way {
	return way{name: name, run: func(ctx context.Context, s *scene) (rig.Sample, []byte, error) {
		var output bytes.Buffer
		client, peak := s.metered(line)
		s.Provider.Play(s.serving(s.model()))
		sample, err := talkTo(ctx, s.Rig, client, func(t talk) (took time.Duration, err error) {
			for i, request := range requests {
				request = s.expand(request)
				output.Reset()
				started := time.Now()
				if _, err := t.ask(request, end, func(line []byte) { output.Write(line) }); err != nil {
					return 0, err
				}
				if i == timed {
					took = time.Since(started)
				}
				last := t.lines.Bytes()
				if output.Write(last); gjson.GetBytes(last, "result.isError").Bool() {
					return 0, fmt.Errorf("it failed with %.300s", last)
				} else if session := gjson.GetBytes(last, "result.sessionId"); session.Exists() {
					s.vars["SESSION"] = session.Str
				}
			}
			return took, nil
		})
		sample.Peak = peak()
		return sample, output.Bytes(), err
	}}
}

// rpc takes requests as their type, a space, and their other members. It times the last.
func rpc(program string, requests ...string) way {
	return rpcTiming(len(requests)-1, program, requests...)
}

// rpcThen times a request that has no result, and gives that of another, which shows its effect.
func rpcThen(program, timed, showing string) way { return rpcTiming(0, program, timed, showing) }

func rpcTiming(timed int, program string, requests ...string) way {
	var lines []string
	for i, request := range requests {
		kind, members, _ := strings.Cut(request, " ")
		if members != "" {
			members = "," + members
		}
		lines = append(lines, fmt.Sprintf(`{"type":%q,"id":%d%s}`, kind, i+1, members))
	}
	kind, _, _ := strings.Cut(requests[timed], " ")
	return conversing(program+" --rpc "+kind, program+" --rpc", `[type].#(=="done")`, timed, lines...)
}

// mcp calls a tool. Any earlier calls, each a tool and its arguments, come first and are not timed.
func mcp(tool, members string, earlier ...string) way {
	tools, lines := tool, []string{acpRequest("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)}
	for _, call := range slices.Concat(earlier, []string{tool + " " + members}) {
		name, members, _ := strings.Cut(call, " ")
		tools += "," + name
		lines = append(lines, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{%s}}}`, len(lines), name, members))
	}
	lines[1] = `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + lines[1]
	call := conversing("MCP "+tool, "mcp-bridge serve --tools "+tools, "result", len(lines)-1, lines...)
	call.members = members
	return call
}

// acp takes requests as their method, a space, and their other members.
func acp(requests ...string) way {
	lines, method := []string{acpRequest("initialize", `{"protocolVersion":1}`)}, ""
	for _, request := range requests {
		var members string
		method, members, _ = strings.Cut(request, " ")
		lines = append(lines, acpRequest(method, "{"+members+"}"))
	}
	return conversing("acp "+method, "acp", "result", len(lines)-1, lines...)
}

// terminal types a line, if any, once the program reads keys, and times it until the model's last words show.
func terminal(line, typed string) way {
	return way{name: line + ", on a terminal", run: func(ctx context.Context, s *scene) (sample rig.Sample, _ []byte, _ error) {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		client, peak := s.metered(line)
		cmd, err := s.Command(ctx, client)
		if err != nil {
			return sample, nil, err
		}
		cmd.Env = append(cmd.Environ(), "TERM=xterm")
		s.Provider.Play(s.serving(s.model()))
		tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 100})
		if err != nil {
			return sample, nil, err
		}
		defer tty.Close()
		screen := &screen{File: tty}
		if typed != "" {
			err = screen.answer("\x1b[?2004h", typed+"\r")
		}
		started := time.Now()
		err = cmp.Or(err, screen.answer(lastWords, ""))
		sample.Time = rig.InMilliseconds(time.Since(started))
		go func() { // Ctrl-D counts only once the turn has ended
			for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
				_, _ = tty.WriteString("\x04")
			}
		}()
		_, _ = screen.seen.ReadFrom(tty) // which ends in an error, when the program does
		err = cmp.Or(err, cmd.Wait())
		sample.Peak = peak()
		return sample, screen.seen.Bytes(), err
	}}
}

// sendMessage gives the time from sending a message until the frame that shows the whole answer.
const sendMessage = `(async () => {
	while (!document.querySelector("#message")) await new Promise(requestAnimationFrame);
	await new Promise(resolve => setTimeout(resolve, 200));
	Object.assign(document.querySelector("#message"), {value: "go on"}).dispatchEvent(new Event("input"));
	const began = performance.now();
	document.querySelector(".composer").requestSubmit();
	return await ` + drawnEnd + ` - began })()`

// listed gives the time from the page's request until the frame that shows the sessions.
const listed = `(async () => {
	while (!document.querySelector("nav a")) await new Promise(requestAnimationFrame);
	await new Promise(resolve => setTimeout(resolve));
	return performance.now() })()`

// inBrowser loads web's page, runs a script that gives a time, and then takes the page's text.
func inBrowser(name, script string) way {
	return way{name: "web, " + name, run: func(ctx context.Context, s *scene) (sample rig.Sample, _ []byte, err error) {
		if s.page.tab == nil {
			if err = s.page.launch(ctx, s.Rig); err == nil {
				err = chromedp.Do(s.page.tab, chromedp.Navigate("about:blank"))
			}
		}
		if err == nil {
			s.Provider.Play(s.serving(s.model()))
			err = chromedp.Do(s.page.tab, chromedp.Navigate(s.page.origin+"/#/"))
		}
		if err == nil {
			sample, err = s.page.sample(script)
		}
		if err != nil {
			return sample, nil, err
		}
		text, err := chromedp.Run(s.page.tab, chromedp.Evaluate[string]("document.body.textContent"))
		// An open page would go on working while other rows are timed.
		return sample, []byte(text), cmp.Or(err, chromedp.Do(s.page.tab, chromedp.Navigate("about:blank")))
	}}
}
