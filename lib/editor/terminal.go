package editor

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"

	"kumi/lib/term"
)

// Terminal is the one on stdin and stdout: its keys and its modes.
type Terminal struct {
	Keyboard
	// usual is the modes as they were found, or nil if the terminal is not held.
	usual *unix.Termios
}

// Take gives this program every key, and those that were typed ahead.
func (t *Terminal) Take(ctx context.Context) (err error) {
	fromLineMode := t.usual == nil
	if fromLineMode {
		if t.usual, err = term.Modes(syscall.Stdin); err != nil {
			return err
		}
	}
	if _, err := xterm.MakeRaw(syscall.Stdin); err != nil {
		return err
	}
	put(ansi.SetModeBracketedPaste)
	return t.takeTypedAhead(ctx, fromLineMode)
}

// Release puts the terminal back as it was.
func (t *Terminal) Release() {
	if t.usual != nil {
		t.restore()
		t.usual = nil
	}
}

func (t *Terminal) restore() {
	put(ansi.ResetModeBracketedPaste)
	_ = term.SetModes(syscall.Stdin, t.usual)
}

// Suspend releases the terminal, and returns once the job is resumed. The stop comes a moment after kill
// has returned, and never if there is no shell to go back to.
func (t *Terminal) Suspend() {
	t.Release()
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-resumed:
	case <-time.After(time.Second):
	}
}
