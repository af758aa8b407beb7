// Package exit ties errors to the exit statuses that every kumi program shares.
//
// Code below main returns these errors and never exits, so the same failure
// can become an exit status, a --json envelope or an error event.
package exit

import (
	"context"
	"errors"
	"fmt"
)

// The exit statuses. Zero means that the whole job was done.
const (
	Failed      = 1
	Usage       = 2
	Config      = 3
	Missing     = 4
	Interrupted = 130
	ClosedPipe  = 141
)

// Coder is an error that knows its exit status.
type Coder interface {
	error
	ExitStatus() int
}

type coded struct {
	error
	status int
}

func (c coded) ExitStatus() int { return c.status }
func (c coded) Unwrap() error   { return c.error }

// Errorf is fmt.Errorf with an exit status.
func Errorf(status int, format string, args ...any) error {
	return coded{fmt.Errorf(format, args...), status}
}

// Quietly is an exit status that needs no message, such as that of a command
// which was run for the user.
type Quietly int

func (q Quietly) Error() string { return fmt.Sprintf("exit status %d", int(q)) }

// ExitStatus implements Coder.
func (q Quietly) ExitStatus() int { return int(q) }

// Status returns the exit status that err calls for.
func Status(err error) int {
	if err == nil {
		return 0
	}
	if coder, ok := errors.AsType[Coder](err); ok {
		return coder.ExitStatus()
	}
	if errors.Is(err, context.Canceled) {
		return Interrupted
	}
	return Failed
}
