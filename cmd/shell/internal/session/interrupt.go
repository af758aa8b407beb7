package session

import (
	"syscall"
	"time"

	"kumi/cmd/shell/internal/procs"
	"kumi/lib/exit"
)

// The steps of an interruption, from its start. They fit in the two seconds that a cancelled request has.
const (
	terminateAfter = 600 * time.Millisecond
	killAfter      = 1000 * time.Millisecond
	killBashAfter  = 1400 * time.Millisecond
	abandonAfter   = 1800 * time.Millisecond
	interruptPause = 20 * time.Millisecond
)

// interrupt ends the command, with ever stronger means.
//
// A signal can land on a line of ours and cost its report, or linger and hit
// the next command. So each round asks anew, and only a report that was asked
// for after the last signal shows that bash is ready.
func (s *Session) interrupt() {
	bash, started := s.bash, time.Now()
	jobs := interruption{bash: bash.pid, sent: map[int]syscall.Signal{}}
	answered := false
	for tick := time.After(0); ; {
		select {
		case answer := <-bash.reports:
			answered = answered || answer.number >= s.command.number
			if answered && answer.number == bash.asked && !jobs.remain(time.Since(started)) {
				answer.status = exit.Interrupted
				s.takeReport(answer)
				return
			}
		case status := <-bash.exited:
			jobs.kill()
			s.takeExit(status)
			return
		case <-tick:
			elapsed := time.Since(started)
			if elapsed > abandonAfter {
				s.takeExit(128 + int(syscall.SIGKILL))
				return
			}
			if !answered {
				_ = syscall.Kill(bash.pid, abortSignal)
				jobs.press(bash.terminal.Foreground(), elapsed)
			}
			if elapsed > killBashAfter {
				_ = syscall.Kill(bash.pid, syscall.SIGKILL)
			}
			bash.send(bash.ask())
			tick = time.After(interruptPause)
		}
	}
}

// interruption is the process groups that have had the terminal, with the last signal sent to each.
type interruption struct {
	bash int
	sent map[int]syscall.Signal
}

func (i interruption) press(group int, elapsed time.Duration) {
	signal := syscall.SIGINT
	if elapsed > killAfter {
		signal = syscall.SIGKILL
	} else if elapsed > terminateAfter {
		signal = syscall.SIGTERM
	}
	if group <= 1 || i.sent[group] == signal {
		return
	}
	i.sent[group] = signal
	if group != i.bash || signal == syscall.SIGINT {
		_ = syscall.Kill(-group, signal)
		return
	}
	// A command substitution runs in bash's own group.
	for _, process := range procs.InGroup(group) {
		if process.PID != i.bash {
			_ = syscall.Kill(process.PID, signal)
		}
	}
}

// remain presses what is left of jobs whose first process has ended, such as
// a child that ignores SIGINT, and reports whether they are still worth waiting for.
func (i interruption) remain(elapsed time.Duration) bool {
	remain := false
	for group := range i.sent {
		if group != i.bash && syscall.Kill(-group, 0) == nil {
			i.press(group, elapsed)
			remain = remain || elapsed <= killAfter
		}
	}
	return remain
}

func (i interruption) kill() {
	for group := range i.sent {
		_ = syscall.Kill(-group, syscall.SIGKILL)
	}
}
