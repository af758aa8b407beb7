// Package term guards the terminal: what is written to it is shown and never
// obeyed, and a question is put only to a person.
package term

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"

	xterm "golang.org/x/term"

	"kumi/lib/exit"
)

// Stdout and Stderr are the standard streams, with control characters made
// visible where the stream is a terminal. A write to a closed pipe returns a
// quiet exit status.
var (
	Stdout = guard(os.Stdout)
	Stderr = guard(os.Stderr)
)

// Program is the name that starts each message on stderr.
var Program = filepath.Base(os.Args[0])

// Warn writes one message to stderr.
func Warn(format string, args ...any) {
	_, _ = fmt.Fprintf(Stderr, "%s: %s\n", Program, fmt.Sprintf(format, args...))
}

// Is reports whether file is a terminal.
func Is(file *os.File) bool { return xterm.IsTerminal(int(file.Fd())) }

// InAgent reports whether this process runs in the agent's shell, where the
// terminal is the model's.
func InAgent() bool { return os.Getenv("KUMI_AGENT") != "" }

// Watched reports whether a person sees what is written to file.
func Watched(file *os.File) bool { return !InAgent() && Is(file) }

// Colours reports whether colour and progress bars may be drawn on file.
func Colours(file *os.File) bool {
	return Watched(file) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

type stream struct {
	file     *os.File
	terminal bool
}

func guard(file *os.File) io.Writer { return stream{file, Is(file)} }

func (s stream) Write(text []byte) (int, error) {
	shown := text
	if s.terminal {
		shown = []byte(Visible(string(text)))
	}
	if _, err := s.file.Write(shown); err != nil {
		if errors.Is(err, syscall.EPIPE) {
			return 0, exit.Quietly(exit.ClosedPipe)
		}
		if s.file == os.Stdout {
			lost.CompareAndSwap(nil, &err)
		}
		return 0, err
	}
	return len(text), nil
}

var lost atomic.Pointer[error]

// Lost returns why something that was written to Stdout did not arrive, unless its reader had left.
func Lost() error { return *cmp.Or(lost.Load(), new(error)) }
