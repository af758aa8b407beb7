package session

import (
	"context"
	"time"

	"kumi/cmd/shell/internal/procs"
	"kumi/lib/wire"
)

const (
	// A silent command is looked at after firstLook, then ever less often up to lastLook.
	firstLook = 50 * time.Millisecond
	lastLook  = 300 * time.Millisecond
	// pollingQuiet is how long a program that also waits for other things must be silent.
	pollingQuiet = 400 * time.Millisecond
	// noisyLook is how often a command is looked at that is never silent, as beside a background job.
	noisyLook = 400 * time.Millisecond
)

type command struct {
	// number is that of the first report after it.
	number int
	ended  bool
	// reportedAt is the count of output when it was last reported as waiting, or -1.
	reportedAt int64
}

// Wait returns when the command ends, waits for input or has had its time. If
// ctx ends first, the command is interrupted.
func (s *Session) Wait(ctx context.Context, timeout time.Duration) (wire.ShellResult, error) {
	if s.command == nil {
		return wire.ShellResult{}, ErrNoCommand
	}
	deadline := time.Now().Add(timeout)
	watch := watcher{session: s, seen: s.flow.total.Load(), heard: time.Now(), looked: time.Now()}
	tick := time.NewTimer(min(firstLook, timeout))
	defer tick.Stop()
	for !s.command.ended {
		select {
		case answer := <-s.bash.reports:
			s.takeReport(answer)
		case status := <-s.bash.exited:
			s.takeExit(status)
		case <-ctx.Done():
			return s.Interrupt(), nil
		case <-tick.C:
			if state := watch.look(!time.Now().Before(deadline)); state != "" && !s.hasEnded() {
				s.bash.terminal.Drain()
				if state == wire.Waiting {
					s.command.reportedAt = s.flow.total.Load()
				}
				return s.result(state), nil
			}
			tick.Reset(min(max(firstLook, time.Since(watch.heard)/2), lastLook, time.Until(deadline)))
		}
	}
	return s.result(wire.Exited), nil
}

// hasEnded takes in what bash has said since it was last heard.
func (s *Session) hasEnded() bool {
	for !s.command.ended {
		select {
		case answer := <-s.bash.reports:
			s.takeReport(answer)
		case status := <-s.bash.exited:
			s.takeExit(status)
		default:
			return false
		}
	}
	return true
}

func (s *Session) takeReport(answer report) {
	if answer.number < s.command.number {
		return
	}
	s.setDir(answer.dir)
	s.bash.terminal.Drain()
	s.end(answer.status)
	s.requestSnapshot()
}

func (s *Session) takeExit(status int) {
	s.replace(status)
	s.end(status)
}

func (s *Session) end(status int) {
	s.command.ended, s.status = true, status
	s.flow.answered(s.command.number)
}

// watcher decides when a command that has not ended is worth reporting.
type watcher struct {
	session       *Session
	seen          int64
	heard, looked time.Time
	// wasReading guards against a read that input on its way is about to end.
	wasReading bool
}

// look returns the command's state, or "" to go on waiting.
func (w *watcher) look(overdue bool) string {
	s := w.session
	if total := s.flow.total.Load(); total != w.seen {
		w.seen, w.heard = total, time.Now()
		if !overdue && !w.wasReading && time.Since(w.looked) < noisyLook {
			return ""
		}
	}
	interest, wasReading := s.bash.terminal.Interest(), w.wasReading
	w.looked, w.wasReading = time.Now(), interest == procs.Reading
	// ssh and many servers poll their input all along, so to wait again must mean to wait.
	alreadyReported := w.seen == s.command.reportedAt
	switch {
	case interest == procs.Reading && (wasReading || overdue),
		interest == procs.Polling && !alreadyReported && time.Since(w.heard) >= pollingQuiet,
		interest == procs.Polling && alreadyReported && overdue:
		return wire.Waiting
	case overdue:
		return wire.Running
	default:
		return ""
	}
}
