package session

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"kumi/cmd/agent-ui/internal/view"
	"kumi/lib/draw"
	"kumi/lib/editor"
	"kumi/lib/input"
	"kumi/lib/styled"
	"kumi/lib/term"
)

// put ignores a failure, which the next read meets too.
func put(text string) {
	if text != "" {
		_, _ = io.WriteString(os.Stdout, text)
	}
}

// width leaves out the last column, since terminals differ on what writing to it does.
func (s *session) width() view.Width { return view.Width(min(max(s.size.Columns-1, 10), 10_000)) }

func (s *session) takeTerminal() error {
	if s.away = false; s.screen.Dumb {
		return nil
	}
	return s.terminal.Take(s.ctx)
}

func (s *session) retake() {
	if err := s.takeTerminal(); err != nil {
		s.stop(err)
	}
}

func (s *session) releaseTerminal() {
	s.endPrompt()
	put(s.screen.Leave(draw.SizeOf(os.Stdout)))
	s.terminal.Release()
	s.away = true
}

func (s *session) signalled(received os.Signal) {
	// After a stop from outside, the shell has set its own modes and moved the cursor.
	if modes, err := term.Modes(syscall.Stdin); received == syscall.SIGCONT && !s.away && !s.screen.Dumb && err == nil && modes.Lflag&unix.ICANON != 0 {
		s.screen.Forget()
		s.retake()
	}
}

// interrupted is Ctrl-C where the terminal makes a signal of it.
func (s *session) interrupted() {
	if !s.away {
		s.endPrompt()
		s.press(editor.Event{Key: "ctrl+c"})
	}
}

// suspend stops the agent too, so that nothing new starts while nobody watches.
func (s *session) suspend() {
	s.releaseTerminal()
	s.agent.Signal(syscall.SIGSTOP)
	s.terminal.Suspend()
	s.agent.Signal(syscall.SIGCONT)
	s.retake()
}

// lend gives the terminal to the agent's process group, so that a passphrase goes
// to the key's command that asks for it, and never into a message.
func (s *session) lend() {
	if !s.away {
		s.releaseTerminal()
		s.beforeLoan, _ = term.Modes(syscall.Stdin)
	} else if !s.lent {
		s.lendNext = true
		return
	}
	s.lent = true
	signal.Ignore(syscall.SIGTTOU) // or taking it back would stop this process
	_ = unix.IoctlSetPointerInt(syscall.Stdin, unix.TIOCSPGRP, s.agent.Group())
	s.agent.Signal(syscall.SIGCONT)
	s.keepEnterWorking()
}

// mendEvery is how often the modes of a terminal that is lent are looked at.
const mendEvery = 20 * time.Millisecond

// keepEnterWorking is needed because the borrower read the modes while they were raw, and sets its own from those.
func (s *session) keepEnterWorking() {
	modes, err := term.Modes(syscall.Stdin)
	if !s.lent || err != nil {
		return
	}
	if modes.Oflag&unix.OPOST == 0 {
		modes.Iflag, modes.Oflag, modes.Lflag = modes.Iflag|unix.ICRNL, modes.Oflag|unix.OPOST, modes.Lflag|unix.ISIG
		_ = term.SetModes(syscall.Stdin, modes)
	}
	time.AfterFunc(mendEvery, func() { s.post(s.keepEnterWorking) })
}

func (s *session) reclaim() {
	if s.lent {
		s.lent = false
		_ = unix.IoctlSetPointerInt(syscall.Stdin, unix.TIOCSPGRP, syscall.Getpgrp())
		if s.beforeLoan != nil {
			_ = term.SetModes(syscall.Stdin, s.beforeLoan)
		}
		s.retake()
	}
}

// stepAside lets another program use the terminal. The agent goes on meanwhile, and what it says is kept.
func (s *session) stepAside(run func() (then func())) {
	s.releaseTerminal()
	go func() {
		then := run()
		s.post(func() {
			s.retake()
			then()
			if s.question != nil {
				s.disarm()
			}
			if s.lendNext {
				s.lendNext = false
				s.lend()
			}
		})
	}()
}

// compose sends nothing itself, so that leaving the editor is never the last chance to think again.
func (s *session) compose(field *editor.Field) {
	text := field.Text()
	s.stepAside(func() func() {
		edited, err := input.Compose(text)
		if err != nil {
			return func() { s.fail(err) }
		}
		return func() {
			// What was queued may have been given back while the editor was open.
			if returned := strings.TrimSpace(strings.Replace(field.Text(), text, "", 1)); returned != "" {
				edited = strings.TrimRight(returned+"\n"+edited, "\n")
			}
			field.Reset(edited)
		}
	})
}

// page shows rows and then text: in place if they fit the window, or if there is no pager.
func (s *session) page(rows []styled.Row, text string) {
	inPlace := func() {
		s.say(rows)
		for _, line := range view.Lines(text) { // for the terminal to wrap, so that it can be copied
			s.screen.Print(styled.Row{view.Span(0, line)})
		}
	}
	if len(rows)+strings.Count(text, "\n")+len(text)/s.size.Columns/2 < s.size.Rows || s.screen.Dumb {
		inPlace()
	} else {
		s.openPager(rows, text, inPlace)
	}
}

func (s *session) openPager(rows []styled.Row, text string, ifMissing func()) {
	var head []byte
	for _, row := range rows {
		head = row.Append(head, s.screen.Colour)
	}
	cmd := exec.Command("/bin/sh", "-c", cmp.Or(os.Getenv("PAGER"), "less"))
	cmd.Stdin, cmd.Stdout = io.MultiReader(bytes.NewReader(head), strings.NewReader(styled.Safe(text))), os.Stdout
	cmd.Env = append(cmd.Environ(), "LESS="+os.Getenv("LESS")+" -R")
	s.stepAside(func() func() {
		_ = cmd.Run()
		return func() {
			if status := cmd.ProcessState.ExitCode(); status == 126 || status == 127 {
				ifMissing()
			}
		}
	})
}

// warnings stands in for stderr, whose lines would tear the live region.
type warnings struct{ s *session }

func (w warnings) Write(text []byte) (int, error) {
	line := strings.TrimSpace(string(text))
	go w.s.post(func() { w.s.complain(line) })
	return len(text), nil
}
