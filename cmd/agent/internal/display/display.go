// Package display shows the agent's work on stderr and its answer on stdout,
// and asks for approvals on the terminal.
package display

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/agent/internal/loop"
	"kumi/lib/answer"
	"kumi/lib/draw"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Display turns events into lines on stderr.
type Display struct {
	// Session is the conversation that the work is in.
	Session wire.Opened

	output answer.Lines
	stdout answer.Text
	// live is set if stdout and stderr are one screen, where all that the model says can be drawn as it comes.
	live bool
	// said is held until it is known not to be the final answer, which is for stdout alone.
	said    strings.Builder
	colours bool
	// onScreen is set if the question has just shown the next command.
	onScreen bool
}

// New returns a display. Close must follow.
func New(cmd *cli.Command) *Display {
	d := &Display{stdout: answer.Markdown(cmd), live: draw.Wanted(cmd) && sameFile(os.Stdout, os.Stderr), colours: term.Colours(os.Stderr)}
	d.output.To = term.Stderr
	return d
}

func sameFile(a, b *os.File) bool {
	first, _ := a.Stat()
	second, _ := b.Stat()
	return os.SameFile(first, second)
}

// Emit shows one event. A stderr that cannot be written does not stop the work.
func (d *Display) Emit(kind string, body any) error {
	switch body := body.(type) {
	case wire.Opened:
		d.Session = body
	case wire.Text:
		if kind == "text" && d.live {
			_ = d.stdout.Write(body.Text) // Close reports a failure
		} else if kind == "text" {
			d.said.WriteString(body.Text)
		}
	case wire.Retry:
		answer.WarnOfRetry(body)
	case wire.Usage: // the reply is over, and a coprocess may have a warning to write
		_ = d.stdout.End()
	case wire.Called:
		d.endReply()
	case loop.Approval:
		if body.Reason == term.ErrNobody.Error() {
			d.line(dim, "not run: "+spelled(body.Action))
		}
		d.onScreen = body.Allowed && term.Is(os.Stderr)
	case loop.Action:
		if !d.onScreen {
			d.line(bold, spelled(body))
		}
		d.onScreen = false
	case loop.Output:
		_ = d.output.Write(body.Text)
	case loop.Result:
		d.result(body)
	}
	return nil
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

func (d *Display) result(result loop.Result) {
	_ = d.output.End()
	if result.ShellResult == nil {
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
	if d.colours && style != "" {
		_, _ = fmt.Fprintf(os.Stderr, "\x1b[%sm%s\x1b[m\n", style, term.Visible(text))
		return
	}
	_ = d.output.Write(text + "\n")
}

// spelled marks every line of a command, so that none can pass for output or for a question.
func spelled(action loop.Action) string {
	switch {
	case action.Command != "":
		return "$ " + strings.ReplaceAll(term.Exact(strings.TrimSuffix(action.Command, "\n")), "\n", "\n> ")
	case action.Input != "":
		return "types " + strconv.Quote(action.Input)
	default:
		return fmt.Sprintf("waits up to %g s", action.Timeout)
	}
}

// A command past these sizes is summed up beside the question.
const (
	maxUnsummedLines = 4
	maxUnsummedBytes = 240
)

// Ask puts an action to the user. Any answer but yes or no is a reason for the model.
func Ask(ctx context.Context, action loop.Action) (loop.Verdict, error) {
	question := spelled(action)
	lines := strings.Count(question, "\n") + 1
	if lines > maxUnsummedLines || len(question) > maxUnsummedBytes { // its start may have scrolled away
		question += fmt.Sprintf("\nThat is %d bytes in %d line(s), starting: %.60s", len(question), lines, strings.Join(strings.Fields(question), " "))
	}
	typed, err := term.Ask(ctx, question+"\nAllow? [y/N, or say why not] ")
	if term.IsYes(typed) || strings.EqualFold(typed, "n") || strings.EqualFold(typed, "no") {
		return loop.Verdict{Allowed: term.IsYes(typed)}, err
	}
	return loop.Verdict{Reason: typed}, err
}
