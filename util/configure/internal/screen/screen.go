// Package screen puts one question at a time on the terminal's alternate screen.
//
// Each method returns once it has its answer, so a dialogue reads as a plain
// function. All text that it is given is shown, and never obeyed.
package screen

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kumi/lib/editor"
	"kumi/lib/tool"
)

// ErrBack is Esc, and ErrQuit is Ctrl-C, a signal, or a terminal that has gone.
var (
	ErrBack = errors.New("cancelled")
	ErrQuit = errors.New("interrupted")
)

// Screen is the terminal while this program holds it.
type Screen struct {
	ctx      context.Context
	quit     context.CancelFunc
	terminal editor.Terminal
	signals  chan os.Signal
	// typed is set while a goroutine waits for a key, and is closed when one has come.
	typed chan struct{}
	// onInterrupt is set while another program has the terminal.
	onInterrupt atomic.Pointer[context.CancelFunc]
	notes       []note
}

// Open takes the terminal. Close must follow, also after an error.
func Open(ctx context.Context) (*Screen, error) {
	s := &Screen{signals: make(chan os.Signal, 1)}
	s.ctx, s.quit = context.WithCancel(ctx)
	s.terminal.LoneEscape = true
	signal.Notify(s.signals, syscall.SIGWINCH)
	tool.OnInterrupt(func() {
		if cancel := s.onInterrupt.Load(); cancel != nil {
			(*cancel)()
		} else {
			s.quit()
		}
	})
	return s, s.take()
}

func (s *Screen) take() error {
	put(ansi.SetModeAltScreenSaveCursor)
	return s.terminal.Take(s.ctx)
}

// Close leaves the terminal as it was found.
func (s *Screen) Close() {
	// After a resize, tmux would keep the rows above the cursor in its history.
	put(ansi.CursorHomePosition + ansi.EraseScreenBelow + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor)
	s.terminal.Release()
}

// Lend gives the terminal to what work starts, such as an editor. Ctrl-C then ends only work's context.
func (s *Screen) Lend(work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	s.onInterrupt.Store(&cancel)
	defer s.onInterrupt.Store(nil)
	s.Close()
	err := work(ctx)
	if s.take() != nil || s.ctx.Err() != nil {
		return ErrQuit
	}
	if err != nil && ctx.Err() != nil {
		return ErrBack
	}
	return err
}

// next returns the next event. It is the zero one where the screen is only to be drawn again, as it is once wake fires.
func (s *Screen) next(wake <-chan time.Time) (editor.Event, error) {
	for !s.terminal.Ready() && s.ctx.Err() == nil {
		if s.typed == nil {
			s.typed = make(chan struct{})
			go func(typed chan struct{}) { editor.AwaitKey(); close(typed) }(s.typed)
		}
		select {
		case <-s.typed:
			s.typed = nil
		case <-s.ctx.Done():
		case <-s.signals:
			return editor.Event{}, nil
		case <-wake:
			return editor.Event{}, nil
		}
	}
	if s.ctx.Err() != nil {
		return editor.Event{}, ErrQuit
	}
	event, err := s.terminal.Next(s.ctx)
	switch {
	case err != nil, event.Key == "ctrl+c":
		s.quit()
		return event, ErrQuit
	case event.Key == "esc", event.Key == "alt+esc": // which two in a row look like
		return event, ErrBack
	case event.Key == "ctrl+z":
		s.Close()
		s.terminal.Suspend()
		return editor.Event{}, s.take()
	case event.Key == "ctrl+j":
		event.Key = "enter"
	}
	return event, nil
}

// put ignores a failure, which the next read meets too.
func put(text string) { _, _ = io.WriteString(os.Stdout, text) }
