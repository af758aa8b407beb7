package editor

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"

	"kumi/lib/input"
	"kumi/lib/term"
)

// listenEvery is how often the keyboard is looked at between prompts.
const listenEvery = 25 * time.Millisecond

// takeTerminal gives the prompt every key.
func (e *Editor) takeTerminal(ctx context.Context) (err error) {
	e.stopListening()
	fromLineMode := e.usual == nil
	if fromLineMode {
		if e.usual, err = term.Modes(syscall.Stdin); err != nil {
			return err
		}
	}
	if _, err := xterm.MakeRaw(syscall.Stdin); err != nil {
		return err
	}
	put(ansi.SetModeBracketedPaste)
	return e.keyboard.takeTypedAhead(ctx, fromLineMode)
}

// listen keeps what is typed until the next prompt. Line mode would cut a long
// line, echo over the answer, and throw all away at Ctrl-C.
func (e *Editor) listen() {
	if e.usual == nil {
		return
	}
	quiet := *e.usual
	quiet.Lflag = quiet.Lflag&^(unix.ICANON|unix.ECHO|unix.IEXTEN) | unix.NOFLSH
	quiet.Cc[unix.VMIN], quiet.Cc[unix.VTIME] = 1, 0
	_ = term.SetModes(syscall.Stdin, &quiet)
	resumed, quit := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	signal.Notify(quit, syscall.SIGQUIT)
	ctx, cancel := context.WithCancel(context.Background())
	var listener sync.WaitGroup
	e.endListener = func() { cancel(); listener.Wait(); signal.Stop(resumed); signal.Stop(quit) }
	listener.Go(func() {
		// Ctrl-C cannot pass a paste that fills the terminal's queue, so that is emptied;
		// but only of what has lain there, since a key's command may be asking for a passphrase.
		for unread := false; ; unread = isReadable(0) {
			select {
			case <-ctx.Done():
				return
			case <-resumed: // the shell has set its own modes
				_ = term.SetModes(syscall.Stdin, &quiet)
				put(ansi.SetModeBracketedPaste)
			case <-quit:
				e.restore()
				signal.Stop(quit)
				_ = syscall.Kill(os.Getpid(), syscall.SIGQUIT)
			case <-time.After(listenEvery):
				if unread && e.keyboard.takeTypedAhead(context.Background(), false) != nil {
					return // the next prompt meets the same failure
				}
			}
		}
	})
}

func (e *Editor) stopListening() {
	if e.endListener != nil {
		e.endListener()
		e.endListener = nil
	}
}

// Release puts the terminal back as it was, until the next Read.
func (e *Editor) Release() {
	if e.stopListening(); e.usual != nil {
		e.restore()
		e.usual = nil
	}
}

func (e *Editor) restore() {
	put(ansi.ResetModeBracketedPaste)
	_ = term.SetModes(syscall.Stdin, e.usual)
}

// Compose returns text as the user's editor leaves it, or as it was if that fails.
func (e *Editor) Compose(text string) string {
	e.Release()
	edited, err := input.Compose(text)
	if err != nil {
		term.Warn("%v", err)
		return text
	}
	return edited
}

// suspend returns once the job is resumed. The stop comes a moment after kill
// has returned, and never if there is no shell to go back to.
func (e *Editor) suspend() {
	e.Release()
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-resumed:
	case <-time.After(time.Second):
	}
}
