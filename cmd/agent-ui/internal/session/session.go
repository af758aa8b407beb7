// Package session is the interface at work.
//
// One goroutine owns all of its state. Keys, the agent's events and timers come
// to it in turn, and it draws a frame after them; with none of those it sleeps.
package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"kumi/cmd/agent-ui/internal/link"
	"kumi/cmd/agent-ui/internal/screen"
	"kumi/cmd/agent-ui/internal/view"
	"kumi/lib/config"
	"kumi/lib/draw"
	"kumi/lib/editor"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

const (
	// frameTime keeps the cost of drawing in step with time, and not with the number of events.
	frameTime   = 20 * time.Millisecond
	spinnerTime = 100 * time.Millisecond
	// exitGrace is how long the agent may take to save its work.
	exitGrace = 15 * time.Second
)

type session struct {
	ctx      context.Context
	stop     context.CancelCauseFunc
	settings *config.Settings
	agent    *link.Agent
	calls    map[int]call
	// later carries work from other goroutines to the one that owns the state.
	later chan func()

	terminal editor.Terminal
	screen   screen.Screen
	size     draw.Size
	// away is set while another program has the terminal, and lent if that is the agent's.
	away, lent bool
	// lendNext is set while the agent waits for its turn at the terminal.
	lendNext   bool
	beforeLoan *unix.Termios
	// prompted is what a dumb terminal was last prompted with.
	prompted string

	// ready is set once the agent has said what the session is, and gone once it has exited.
	ready, gone bool
	info        wire.Session
	status      wire.Status
	planChanged bool
	// changing counts the changes of model or mode under way, which the next message must wait for.
	changing int
	jobs     map[string]bool

	task     *task
	queue    []*entry
	stream   stream
	running  *view.Command
	commands []*view.Command
	// typesToCommand is set while a command of the user's waits for input.
	typesToCommand bool
	// approved is the command that the last question got a yes for, and refused the call that it got a no for.
	approved, refused string

	field      editor.Field
	completion completion
	question   *question
	menu       *menu
	// leavesWith is the key that leaves if it is pressed again.
	leavesWith string
}

var errLeave = errors.New("leaving")

// Run works with the agent that flags describe, until the user leaves.
func Run(ctx context.Context, flags []string, message string) (err error) {
	s := &session{calls: map[int]call{}, later: make(chan func(), 64), jobs: map[string]bool{}, size: draw.SizeOf(os.Stdout)}
	if s.settings, err = config.Load(); err != nil {
		return err
	}
	s.ctx, s.stop = context.WithCancelCause(ctx)
	defer s.stop(nil)
	s.screen.Colour, s.screen.Dumb = term.Colours(os.Stdout), !draw.Possible(os.Stdout)
	s.terminal.LoneEscape = true
	if s.field.History = (&editor.History{}); s.settings.History {
		s.field.History = editor.StoredHistory("agent")
	}
	s.field.Reset("")
	s.stream.render = link.NewRender()
	if s.agent, err = link.Start(flags); err != nil {
		return err
	}
	stderr := term.Stderr
	term.Stderr = warnings{s}
	defer func() {
		term.Stderr = stderr
		s.finish()
	}()
	if err := s.takeTerminal(); err != nil {
		return err
	}
	s.begin(message)
	s.draw()
	s.stream.render.Warm()
	s.loop()
	if err = context.Cause(s.ctx); errors.Is(err, errLeave) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (s *session) begin(message string) {
	if isShell(message) { // an argument may be anyone's text, so it never runs
		s.submit(message, "")
	} else {
		s.submit(message, message)
	}
	request(s, "set", wire.Set{}, func(info wire.Session, err error) {
		if failure, ok := errors.AsType[*wire.Failure](err); ok {
			s.stop(failure)
			return
		}
		request(s, "watch", nil, func(struct{}, error) {})
		s.opened(info)
	})
}

func (s *session) loop() {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGCONT)
	tool.OnInterrupt(func() { s.post(s.interrupted) })
	readable, awaiting := make(chan struct{}, 1), false
	var frame, spin <-chan time.Time
	for s.ctx.Err() == nil {
		if !awaiting && !s.away {
			awaiting = true
			go func(more bool) {
				if !more {
					editor.AwaitKey()
				}
				readable <- struct{}{}
			}(s.terminal.HasMore())
		}
		now := false
		select {
		case <-s.ctx.Done():
		case <-readable:
			awaiting, now = false, true
			s.readKeys()
		case arrival := <-s.agent.Arrivals:
			s.arrive(arrival)
		case work := <-s.later:
			work()
		case received := <-signals:
			s.signalled(received)
		case <-frame:
			now = true
		case <-spin:
			spin, now = nil, true
		}
		if s.dispatch(); now {
			frame = nil
			s.draw()
		} else if frame == nil {
			frame = time.After(frameTime)
		}
		if spin == nil && s.task != nil && s.question == nil && !s.screen.Dumb {
			spin = time.After(spinnerTime)
		}
	}
}

// post may be called from any goroutine.
func (s *session) post(work func()) {
	select {
	case s.later <- work:
	case <-s.ctx.Done():
	}
}

func (s *session) arrive(arrival any) {
	switch arrival := arrival.(type) {
	case link.Event:
		s.receive(arrival)
	case link.Complaint:
		s.complain(string(arrival))
	case link.WantsTerminal:
		s.lend()
	case link.Ended:
		s.gone = true
		switch {
		case arrival.Signaled():
			s.stop(fmt.Errorf("the agent was ended by a signal (%v)", arrival.Signal()))
		case !s.ready && arrival.ExitStatus() != 0:
			s.stop(exit.Quietly(arrival.ExitStatus())) // it has said why
		default:
			s.stop(exit.Errorf(max(arrival.ExitStatus(), exit.Failed), "the agent ended with exit status %d", arrival.ExitStatus()))
		}
	}
}

// finish restores the terminal, waits for the agent, and says what is left over.
func (s *session) finish() {
	s.reclaim()
	s.screen.Resume()
	s.endCommand("stopped")
	s.endStream()
	for _, unsent := range s.queue {
		s.note("not sent: " + unsent.typed)
	}
	if !s.field.Empty() && !s.typesToCommand {
		s.note("not sent: " + s.field.Text())
	}
	s.releaseTerminal()
	s.agent.EndInput()
	s.stream.render.Close()
	defer time.AfterFunc(exitGrace, func() { s.agent.Signal(syscall.SIGKILL) }).Stop()
	for !s.gone {
		switch arrival := (<-s.agent.Arrivals).(type) {
		case link.Complaint:
			if cause := context.Cause(s.ctx); cause == nil || !strings.Contains(term.Program+": "+cause.Error(), string(arrival)) { // which is yet to be printed
				_, _ = fmt.Fprintln(term.Stderr, arrival)
			}
		case link.Ended:
			s.gone = true
		}
	}
	if s.info.Dir != "" {
		put("\n")
		term.Warn("go on with %s", resumeCommand(s.info.Opened))
	}
}
