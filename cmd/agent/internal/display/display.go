// Package display shows the agent's work on stderr and its answer on stdout,
// and asks for approvals on the terminal.
package display

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/urfave/cli/v3"

	"kumi/lib/answer"
	"kumi/lib/draw"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Display turns events into lines on stderr.
type Display struct {
	// Session is the conversation that the work is in.
	Session wire.Opened

	mu     sync.Mutex
	output answer.Lines
	stdout answer.Text
	// live is set if stdout and stderr are one screen, where all that the model says can be drawn as it comes.
	live bool
	// said is held until it is known not to be the final answer, which is for stdout alone.
	said    strings.Builder
	colours bool
	// asked is set if the question has just shown the next command.
	asked bool
}

// New returns a display. Close must follow.
func New(cmd *cli.Command) *Display {
	d := &Display{live: draw.Wanted(cmd) && sameFile(os.Stdout, os.Stderr), colours: term.Colours(os.Stderr)}
	if d.output.To = term.Stderr; cmd.IsSet("schema") { // JSON is no Markdown
		d.stdout, d.live = &answer.Lines{To: cmd.Writer}, false
	} else {
		d.stdout = answer.Markdown(cmd)
	}
	return d
}

func sameFile(a, b *os.File) bool {
	first, _ := a.Stat()
	second, _ := b.Stat()
	return os.SameFile(first, second)
}

// Emit shows one event. A stderr that cannot be written does not stop the work.
func (d *Display) Emit(kind string, body any) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch body := body.(type) {
	case wire.Session:
		if d.Session.Dir == "" {
			d.line(dim, "["+startLine(body)+"]")
		}
		d.Session = body.Opened
	case wire.Text:
		d.text(kind, body.Text)
	case wire.Retry:
		d.endReply()
		answer.WarnOfRetry(body)
	case wire.Usage: // the reply is over, and a coprocess may have a warning to write
		_ = d.stdout.End()
	case wire.Called:
		d.endReply()
	case wire.Action:
		if d.endReply(); !d.asked || !term.Is(os.Stderr) {
			d.line(bold, spelled(body.ShellRequest))
		}
		d.asked = false
	case wire.Output:
		_ = d.output.Write(body.Text)
	case wire.Result:
		d.result(body)
	case wire.Job:
		if body.Status != nil {
			d.line(dim, fmt.Sprintf("[job %s ended with status %d]", body.Name, *body.Status))
		}
	}
	return nil
}

func (d *Display) text(kind, text string) {
	switch {
	case kind == "notice":
		_ = d.stdout.End()
		_ = d.output.End()
		term.Warn("%s", text)
	case kind == "text" && d.live:
		_ = d.stdout.Write(text) // Close reports a failure
	case kind == "text":
		d.said.WriteString(text)
	}
}

// Close prints the final answer, if there is one.
func (d *Display) Close(final string) error {
	if final != "" {
		d.said.Reset()
	}
	if d.endReply(); d.live {
		return d.stdout.Close()
	}
	return cmp.Or(d.stdout.Write(final), d.stdout.Close())
}

// endReply shows the rest of what the model has said since its last call.
func (d *Display) endReply() {
	_ = d.stdout.End()
	_ = d.output.End()
	if said := strings.TrimSpace(d.said.String()); said != "" {
		d.line("", said)
	}
	d.said.Reset()
}

func (d *Display) result(result wire.Result) {
	if result.Refused != nil && !d.asked {
		d.line(dim, spelled(*result.Refused))
	}
	d.asked = false
	if _ = d.output.End(); result.ShellResult == nil {
		d.line(dim, "[not run: "+result.Error+"]")
		return
	}
	for _, note := range result.Notes {
		d.line(dim, "["+note+"]")
	}
	switch {
	case result.State == wire.Waiting:
		d.line(dim, "[waiting for input]")
	case result.State == wire.Running:
		d.line(dim, "[still running]")
	case result.Status != nil && *result.Status != 0:
		d.line(dim, fmt.Sprintf("[exit status %d]", *result.Status))
	}
}

// The styles are SGR parameters.
const (
	bold = "1"
	dim  = "2"
)

func (d *Display) line(style, text string) {
	_ = d.output.End()
	if d.colours && style != "" {
		_, _ = fmt.Fprintf(os.Stderr, "\x1b[%sm%s\x1b[m\n", style, term.Visible(text))
		return
	}
	_ = d.output.Write(text + "\n")
}

func spelled(request wire.ShellRequest) string {
	switch {
	case request.Command != "":
		return marked("$ ", request.Command)
	case request.Input != "":
		return "types " + strconv.Quote(request.Input)
	default:
		return fmt.Sprintf("waits up to %g s", request.Timeout)
	}
}

// startLine says how the agent works, and by which instructions.
func startLine(session wire.Session) string {
	if term.InAgent() {
		return "subagent " + session.Name
	}
	line := session.Mode + " mode"
	if session.Workspace != "" {
		line += " in " + session.Workspace
	}
	for i, path := range session.Instructions {
		if relative, err := filepath.Rel(session.Workspace, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
		line += map[bool]string{true: ", with ", false: ", "}[i == 0] + path
	}
	return line
}
