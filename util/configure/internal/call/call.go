// Package call runs a sibling with --json, and keeps what it says on stderr off the screen.
package call

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"kumi/lib/draw"
	"kumi/lib/sibling"
)

// windUp lets a package manager or git clean up once it is cancelled.
const windUp = 3 * time.Second

// Call is one run of a sibling.
type Call struct {
	// Command is the program with its options. Operands follow a --, so that none is taken for an option.
	Command, Operands []string
	// Stdin is where a secret goes.
	Stdin string
	// Data gets the envelope's, also after a failure.
	Data any
	// Attended leaves it the terminal, as its stdin too, where it may ask for a passphrase.
	Attended bool
	// Watched makes its stderr a terminal, by which it knows that a person sees a bar or a question.
	Watched bool
	// Quiet is for one whose stderr is only progress.
	Quiet bool
}

// Of returns a call of a command, which is given as its words, on the operands.
func Of(command string, operands ...string) Call {
	return Call{Command: strings.Fields(command), Operands: operands}
}

// With adds options.
func (c Call) With(options ...string) Call {
	c.Command = slices.Concat(c.Command, options)
	return c
}

// Into sets Data.
func (c Call) Into(data any) Call {
	c.Data = data
	return c
}

// Quietly sets Quiet.
func (c Call) Quietly() Call {
	c.Quiet = true
	return c
}

// Run gives progress the latest of stderr as it comes, and returns the warnings in it.
func (c Call) Run(ctx context.Context, progress func(string)) (warnings []string, _ error) {
	run := sibling.Call{Stdin: strings.NewReader(c.Stdin), Detached: true}
	if c.Attended {
		run = sibling.Call{Stdin: os.Stdin}
	}
	cmd, err := run.Command(ctx, c.Command[0], slices.Concat(c.Command[1:], []string{"--json", "--"}, c.Operands)...)
	if err != nil {
		return nil, err
	}
	cmd.WaitDelay = windUp
	stderr, toStderr, err := c.openStderr(cmd)
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	cmd.Stderr = toStderr
	heard := make(chan []string)
	go func() { heard <- c.listen(stderr, progress) }()
	err = sibling.Envelope(ctx, cmd, c.Data)
	_ = toStderr.Close()
	_ = stderr.SetReadDeadline(time.Now().Add(time.Second)) // an agent that a key's command has started may hold the other end
	if warnings = <-heard; c.Quiet {
		return nil, err
	}
	// A failure is in the envelope, and on stderr too.
	return slices.DeleteFunc(warnings, func(line string) bool { return err != nil && strings.Contains(err.Error(), line) }), err
}

func (c Call) openStderr(cmd *exec.Cmd) (ours, theirs *os.File, err error) {
	if !c.Watched {
		return os.Pipe()
	}
	if ours, theirs, err = pty.Open(); err == nil {
		cmd.Env = append(cmd.Env, "NO_COLOR=") // the bar has no colour
		_ = pty.Setsize(theirs, &pty.Winsize{Rows: 1, Cols: uint16(min(draw.SizeOf(os.Stdout).Columns, 1000))})
	}
	return ours, theirs, err
}

// listen takes a line that ends in a carriage return for a bar, which stands below the line before it.
func (c Call) listen(stderr io.Reader, progress func(string)) (lines []string) {
	scanner := bufio.NewScanner(stderr)
	scanner.Buffer(nil, 1<<24)
	scanner.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		if end := bytes.IndexByte(data, '\r'); c.Watched && end >= 0 && end+1 < len(data) && bytes.IndexByte(data[:end+2], '\n') < 0 {
			return end + 1, data[:end+1], nil
		}
		return bufio.ScanLines(data, atEnd)
	})
	for last := ""; scanner.Scan(); {
		line, isBar := strings.CutSuffix(strings.ReplaceAll(scanner.Text(), ansi.EraseLineRight, ""), "\r")
		switch line = strings.TrimSpace(strings.TrimPrefix(line, c.Command[0]+": ")); {
		case line == "":
		case isBar:
			progress(last + "\n" + line)
		default:
			last, lines = line, append(lines, line)
			progress(line)
		}
	}
	return lines
}
