package batch

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"

	"kumi/lib/answer"
	"kumi/lib/term"
)

const (
	redraw    = 200 * time.Millisecond
	clearLine = "\r\x1b[K"
)

// status owns stderr during a run: messages, and on a terminal one line of progress below them.
type status struct {
	run *run
	// total is the number of records, or 0 if that is not known.
	total  int64
	failed atomic.Int64
	// ended is closed when no more is printed.
	ended            chan struct{}
	toPipe, toScreen bool
	said             sync.Map

	mu    sync.Mutex
	shown string
}

func newStatus(r *run) *status {
	info, err := os.Stdout.Stat()
	return &status{run: r, ended: make(chan struct{}), toPipe: err == nil && info.Mode()&os.ModeNamedPipe != 0, toScreen: term.Is(os.Stdout)}
}

// readerGone finds a closed pipe without a write, which a slow answer may put off while others are paid for.
func (s *status) readerGone() bool {
	if !s.toPipe {
		return false
	}
	stdout := []unix.PollFd{{Fd: int32(unix.Stdout), Events: unix.POLLOUT}}
	_, err := unix.Poll(stdout, 0)
	return err == nil && stdout[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}

// once gives only the first warning of a format.
func (s *status) once(format string, args ...any) {
	if _, said := s.said.LoadOrStore(format, true); !said {
		s.warn(format, args...)
	}
}

func (s *status) warn(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.show(s.shown)
	s.show("")
	term.Warn(format, args...)
}

// around takes the progress off the screen for a write to stdout. After a pipe,
// which may end on the same screen a moment later, it stays off until the next redraw.
func (s *status) around(write func()) {
	s.mu.Lock()
	if s.toScreen {
		defer s.mu.Unlock()
		defer s.show(s.shown)
		s.show("")
	} else {
		if s.toPipe {
			s.show("")
		}
		s.mu.Unlock()
	}
	write()
}

func (s *status) show(line string) {
	if line != s.shown {
		_, _ = os.Stderr.WriteString(clearLine + line)
		s.shown = line
	}
}

// draw shows progress until stop is called.
func (s *status) draw() (stop func()) {
	if !term.Colours(os.Stderr) || term.Is(os.Stdin) {
		return func() {}
	}
	started, stopped := time.Now(), make(chan struct{})
	go func() {
		for ticks := time.Tick(redraw); ; {
			select {
			case <-ticks:
				s.mu.Lock()
				s.show(s.progress(time.Since(started)))
				s.mu.Unlock()
			case <-stopped:
				return
			}
		}
	}()
	return func() {
		stopped <- struct{}{}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.show("")
	}
}

func (s *status) progress(elapsed time.Duration) string {
	done := s.run.arrived.Load()
	line := fmt.Sprintf("%d done", done)
	if s.total >= max(done, 1) {
		line = fmt.Sprintf("%d of %d done", done, s.total)
	}
	if failed := s.failed.Load(); failed > 0 {
		line += fmt.Sprintf(", %d failed", failed)
	}
	if used, _ := s.run.budget.total(); used.Cost > 0 {
		line += ", " + answer.Dollars(used.Cost)
	}
	// Reused answers take no time, so they say nothing of the rest.
	if asked := done - s.run.recalled.Load(); asked > 0 && s.total > done {
		line += fmt.Sprintf(", %v left", (elapsed / time.Duration(asked) * time.Duration(s.total-done)).Round(time.Second))
	}
	if s.run.pace.Slowed() {
		line += ", slowed by the rate limit"
	}
	if width, _, err := xterm.GetSize(unix.Stderr); err == nil && width > 0 {
		line = line[:min(len(line), width-1)] // a line that wraps cannot be cleared
	}
	return line
}
