package session

import (
	"syscall"
	"time"

	"kumi/cmd/shell/internal/procs"
	"kumi/lib/exit"
)

// The steps of an interruption, from its start. They fit in the two seconds that a cancelled request has.
const (
	// SIGINT can catch bash halfway through starting a job, which it then loses
	// track of. So it is only for one that abortSignal did not stop, as after exec.
	interruptBashAfter = 200 * time.Millisecond
	terminateAfter     = 600 * time.Millisecond
	killAfter          = 1000 * time.Millisecond
	killBashAfter      = 1400 * time.Millisecond
	abandonAfter       = 1800 * time.Millisecond
	interruptPause     = 20 * time.Millisecond
)

// interrupt ends the command, with ever stronger means.
//
// A signal can land on a line of ours and cost its report, or linger and hit
// the next command. So each round asks anew, and only a report that was asked
// for after the last signal shows that bash is ready.
func (s *Session) interrupt() {
	bash, started := s.bash, time.Now()
	jobs := interruption{bash: bash.pid, sent: map[int]syscall.Signal{}}
	ready := false
	for tick := time.After(0); ; {
		select {
		case answer := <-bash.reports:
			if ready = answer.number == bash.asked; ready && !jobs.pressRemains(time.Since(started)) {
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
			if !ready {
				jobs.press(bash.terminal.Foreground(), elapsed)
			}
			if elapsed > killBashAfter {
				_ = syscall.Kill(bash.pid, syscall.SIGKILL)
			}
			bash.send(bash.ask())
			ready, tick = false, time.After(interruptPause)
		}
	}
}

// interruption holds the last signal sent to each target: a process, or the negative of a group.
type interruption struct {
	bash int
	sent map[int]syscall.Signal
}

// press signals the group that has the terminal.
func (i interruption) press(group int, elapsed time.Duration) {
	var targets []int
	if group == i.bash {
		// A command substitution runs in bash's own group.
		for _, process := range procs.InGroup(group) {
			if process.PID != i.bash || elapsed > interruptBashAfter && elapsed <= killAfter {
				targets = append(targets, process.PID)
			}
		}
	} else if group > 1 {
		targets = append(targets, -group)
	}
	// This must be pending when a target ends, or bash would go on to the next command.
	_ = syscall.Kill(i.bash, abortSignal)
	for _, target := range targets {
		i.signal(target, elapsed)
	}
}

func (i interruption) signal(target int, elapsed time.Duration) {
	signal := syscall.SIGINT
	if elapsed > killAfter {
		signal = syscall.SIGKILL
	} else if elapsed > terminateAfter {
		signal = syscall.SIGTERM
	}
	if i.sent[target] != signal {
		i.sent[target] = signal
		_ = syscall.Kill(target, signal)
	}
}

// pressRemains signals what bash no longer waits for, such as a child that
// ignores SIGINT, and reports whether there is any that is worth waiting for.
func (i interruption) pressRemains(elapsed time.Duration) bool {
	remain := false
	for target := range i.sent {
		if target != i.bash && syscall.Kill(target, 0) == nil {
			i.signal(target, elapsed)
			remain = elapsed <= killAfter
		}
	}
	return remain
}

func (i interruption) kill() {
	for target := range i.sent {
		if target != i.bash {
			_ = syscall.Kill(target, syscall.SIGKILL)
		}
	}
}
