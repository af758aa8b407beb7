// Package display shows the agent's work on stderr, and asks for approvals on the terminal.
package display

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"kumi/cmd/agent/internal/loop"
	"kumi/lib/answer"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Display turns events into lines on stderr.
type Display struct {
	// Session is the conversation that the work is in.
	Session wire.Opened

	output answer.Lines
	// said is held until it is known not to be the final answer, which is for stdout alone.
	said    strings.Builder
	colours bool
	// onScreen is set if the question has just shown the next command.
	onScreen bool
}

// New returns a display.
func New() *Display {
	return &Display{output: answer.Lines{To: term.Stderr}, colours: term.Colours(os.Stderr)}
}

// Emit shows one event. A stderr that cannot be written does not stop the work.
func (d *Display) Emit(kind string, body any) error {
	switch body := body.(type) {
	case wire.Opened:
		d.Session = body
	case wire.Text:
		if kind == "text" {
			d.said.WriteString(body.Text)
		}
	case wire.Retry:
		answer.WarnOfRetry(body)
	case wire.Called:
		d.End(false)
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

// End shows what the model has said since its last call, unless stdout gets it.
func (d *Display) End(answered bool) {
	_ = d.output.End()
	if said := strings.TrimSpace(d.said.String()); said != "" && !answered {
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
