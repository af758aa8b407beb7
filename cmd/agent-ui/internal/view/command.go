package view

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"kumi/lib/styled"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// How many rows of each part are shown.
const (
	commandRows = 4
	diffRows    = 40
	outputRows  = 5
	failedRows  = 10
	// usersRows is for a command that the user ran to see its output.
	usersRows = 60
)

const (
	// maxStreamed bounds the output that is kept as it arrives, and maxSaved what is read of the shell's file.
	maxStreamed = 256 << 10
	maxSaved    = 16 << 20
)

var margin = Dim("  │ ")

// Command is one request to the shell, and what came of it.
type Command struct {
	Action wire.Action
	Result wire.Result
	// Approved is set where the question has just shown it whole, and Users where the user typed it.
	Approved, Users bool
	// Planned is set where it has changed the plan, which is drawn by itself.
	Planned bool
	Started time.Time

	outline, diff string
	streamed      []byte
}

// NewCommand returns one that starts now.
func NewCommand(action wire.Action) *Command {
	c := &Command{Action: action, Started: time.Now()}
	c.outline, c.diff = Edits(action.Command)
	return c
}

// Add takes output as it is printed.
func (c *Command) Add(text string) {
	if c.streamed = append(c.streamed, text...); len(c.streamed) > 2*maxStreamed {
		c.streamed = slices.Clone(c.streamed[len(c.streamed)-maxStreamed:])
	}
}

// heading is the command in at most so many rows; with 0, all of it.
func (c *Command) heading(w Width, mark styled.Span, command string, most int) (rows []styled.Row) {
	switch {
	case c.Action.Input != "" && c.Users: // which may be a password
		return []styled.Row{w.Row(mark, Dim("typed "+cmp.Or(map[string]string{"\x03": "Ctrl-C", "\x04": "Ctrl-D"}[c.Action.Input], "a line")))}
	case c.Action.Input != "":
		return []styled.Row{w.Row(mark, Dim("types "), Span(styled.Bold, strconv.Quote(c.Action.Input)))}
	case command == "":
		return []styled.Row{w.Row(mark, Dim("waits for the command"))}
	}
	lines, start := Lines(command), styled.Span{Text: mark.Text + "$ ", Style: mark.Style}
	if c.Users {
		start.Text = mark.Text + "! "
	}
	for _, line := range lines {
		if most > 0 {
			line = line[:min(len(line), (most+1)*int(w)*4)]
		}
		rows = append(rows, w.Hang(start, styled.Bold, term.Exact(line))...)
		if start = Dim("  > "); most > 0 && len(rows) > most {
			rows[most-1] = w.Row(append(rows[most-1], Dim(" …"))...)
			return rows[:most]
		}
	}
	return rows
}

// Running draws it while it runs, with the last lines of its output.
func (c *Command) Running(w Width, spinner string) []styled.Row {
	rows := c.heading(w, Span(styled.Magenta, spinner+" "), c.outline, 2)
	lines := Lines(strings.ToValidUTF8(string(c.streamed[max(0, len(c.streamed)-outputRows*1024):]), ""))
	return append(rows, w.output(styled.Dim, lines[max(0, len(lines)-outputRows):])...)
}

func (w Width) output(style styled.Style, lines []string) (rows []styled.Row) {
	for _, line := range lines {
		rows = append(rows, w.Row(margin, Span(style, line)))
	}
	return rows
}

// Ended draws it for good, folded.
func (c *Command) Ended(w Width) []styled.Row {
	mark, status := c.status()
	if took := time.Since(c.Started); took >= 2*time.Second {
		status = append(status, Since(c.Started))
	}
	if c.Action.ShellRequest == (wire.ShellRequest{}) {
		return w.Failure(c.Result.Error)
	}
	var rows []styled.Row
	if c.Approved {
		rows = c.heading(w, mark, c.outline, 1)
	} else {
		diff := w.Diff(styled.Spaces(4), c.diff)
		if len(diff) > diffRows {
			diff = append(diff[:diffRows-1], w.Row(Dim(fmt.Sprintf("    … %d more rows (Ctrl-O)", len(diff)-diffRows+1))))
		}
		rows = append(c.heading(w, mark, c.outline, commandRows), diff...)
	}
	rows = append(rows, c.folded(w, mark.Style == styled.Red)...)
	style := mark.Style
	if style == styled.Green {
		style = styled.Dim
	}
	return append(rows, w.Hang(Dim("  └ "), style, strings.Join(status, " · "))...)
}

func (c *Command) folded(w Width, failed bool) (rows []styled.Row) {
	lines, most, style := Lines(strings.Trim(c.text(), "\n")), outputRows, styled.Dim
	if c.Planned && !c.Users {
		lines = slices.DeleteFunc(lines, func(line string) bool {
			rest := strings.TrimLeft(line, "0123456789")
			return strings.HasPrefix(rest, ". [ ] ") || strings.HasPrefix(rest, ". [x] ")
		})
	}
	if c.Users {
		most, style = usersRows, 0
	} else if failed {
		most = failedRows
	}
	if len(lines) <= most && c.Users {
		return w.whole(lines)
	} else if len(lines) <= most {
		return w.output(style, lines)
	}
	head, left := most/4, fmt.Sprintf("… %d more lines (Ctrl-O)", len(lines)-most+1)
	if c.Result.ShellResult != nil && c.Result.File != "" {
		left = "… many more lines (Ctrl-O)"
	}
	return slices.Concat(w.output(style, lines[:head]), w.output(styled.Dim|styled.Italic, []string{left}), w.output(style, lines[len(lines)-(most-head-1):]))
}

func (w Width) whole(lines []string) (rows []styled.Row) {
	for _, line := range lines {
		rows = append(rows, w.Fold(margin, margin, Span(0, line))...)
	}
	return rows
}

func (c *Command) text() string {
	if c.Result.ShellResult == nil {
		return string(c.streamed)
	}
	return c.Result.Output
}

func (c *Command) status() (mark styled.Span, words []string) {
	result := c.Result.ShellResult
	switch {
	case result == nil:
		return Span(styled.Red, "✗ "), []string{c.Result.Error}
	case result.State == wire.Waiting:
		mark, words = Span(styled.Magenta, "… "), []string{"waiting for input"}
	case result.State == wire.Running:
		mark, words = Span(styled.Magenta, "… "), []string{"still running"}
	case result.Status != nil && *result.Status != 0:
		mark, words = Span(styled.Red, "✗ "), []string{fmt.Sprint("exit status ", *result.Status)}
	default:
		mark = Span(styled.Green, "✓ ")
	}
	return mark, append(words, result.Notes...)
}

// Whole draws all of the command, and returns all of its output, which may be too long to hold as rows.
func (c *Command) Whole(w Width) (rows []styled.Row, output string) {
	mark := Dim("  ")
	if c.Result != (wire.Result{}) {
		mark, _ = c.status()
	}
	rows = append(c.heading(w, mark, c.outline, 0), w.Diff(styled.Spaces(4), c.diff)...)
	if c.Result.ShellResult == nil || c.Result.File == "" {
		return rows, c.text()
	}
	output, err := readSaved(c.Result.File)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is inside the sandbox, where !COMMAND can read it, or has gone with its shell", c.Result.File)
	}
	if err != nil {
		return append(rows, w.Note("the middle is left out: "+err.Error())...), c.text()
	}
	return rows, output
}

// readSaved does not trust the path, which a confined command may have replaced.
func readSaved(path string) (string, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxSaved {
		return "", fmt.Errorf("%s is no plain file of at most %d MB", path, maxSaved>>20)
	}
	content, err := io.ReadAll(io.LimitReader(file, maxSaved))
	return string(content), err
}
