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

	"kumi/lib/input"
	"kumi/lib/term"
)

// listenEvery is how often the keyboard is looked at between prompts.
const listenEvery = 25 * time.Millisecond

func (e *Editor) takeTerminal(ctx context.Context) error {
	e.stopListening()
	return e.terminal.Take(ctx)
}

// listen keeps what is typed until the next prompt. Line mode would cut a long
// line, echo over the answer, and throw all away at Ctrl-C.
func (e *Editor) listen() {
	if e.terminal.usual == nil {
		return
	}
	quiet := *e.terminal.usual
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
				e.terminal.restore()
				signal.Stop(quit)
				_ = syscall.Kill(os.Getpid(), syscall.SIGQUIT)
			case <-time.After(listenEvery):
				if unread && e.terminal.takeTypedAhead(context.Background(), false) != nil {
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
	e.stopListening()
	e.terminal.Release()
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
