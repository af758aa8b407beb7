// Package screen writes pages out: row by row to a file, and to a terminal with
// a preview of what is not final yet.
package screen

import (
	"cmp"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	xterm "golang.org/x/term"

	"kumi/cmd/render/internal/inline"
	"kumi/cmd/render/internal/page"
)

// frameTime keeps the cost of previews in step with time, and not with the number of writes.
const frameTime = 15 * time.Millisecond

// Options say how to draw.
type Options struct {
	// Width, if not 0, takes the place of the terminal's.
	Width  int
	Colour bool
}

// Screen draws one document after another. It is safe for concurrent use.
type Screen struct {
	Options
	out io.Writer
	// terminal is out, if that can be redrawn.
	terminal *os.File

	mu     sync.Mutex
	page   page.Page
	frames Frames
	due    bool
	err    error
}

// Plain returns a screen that writes only final rows.
func Plain(out io.Writer, options Options) *Screen { return &Screen{Options: options, out: out} }

// Live returns a screen that shows text as it arrives.
func Live(terminal *os.File, options Options) *Screen {
	s := &Screen{Options: options, out: terminal, terminal: terminal, frames: Frames{Colour: options.Colour, Reflows: reflows()}}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGCONT)
	go func() {
		for received := range signals {
			s.mu.Lock()
			if received == syscall.SIGCONT { // the shell has had the terminal
				s.frames.Forget()
			}
			s.schedule()
			s.mu.Unlock()
		}
	}()
	return s
}

// reflows knows the few terminals that cut their rows off instead. To erase
// there as if the preview had been wrapped would take final rows with it.
func reflows() bool {
	name := os.Getenv("TERM")
	return name != "linux" && !strings.HasPrefix(name, "st-") && (os.Getenv("XTERM_VERSION") == "" || !strings.HasPrefix(name, "xterm"))
}

// SizeOf returns the size of the terminal that file is, or else a usual one.
func SizeOf(file *os.File) Size {
	columns, rows, _ := xterm.GetSize(int(file.Fd()))
	return Size{cmp.Or(max(columns, 0), 80), cmp.Or(max(rows, 0), 24)}
}

// Write adds text to the document.
func (s *Screen) Write(text string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.measure()
	s.page.Write(text)
	if s.terminal == nil {
		s.draw()
	} else {
		s.schedule()
	}
	return s.err
}

// End finishes the document. Nothing is written after it until the next Write.
func (s *Screen) End() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.measure()
	s.page.End()
	s.draw()
	s.page = page.Page{}
	s.frames.Forget()
	return s.err
}

func (s *Screen) measure() (size Size) {
	if s.terminal != nil {
		size = SizeOf(s.terminal)
	}
	s.page.Width, s.page.Styler = cmp.Or(s.Width, size.Columns), inline.Styler{Marks: !s.Colour}
	return size
}

func (s *Screen) schedule() {
	if s.due {
		return
	}
	s.due = true
	time.AfterFunc(frameTime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.due = false
		s.draw()
	})
}

func (s *Screen) draw() {
	var out []byte
	if size := s.measure(); s.terminal != nil {
		out = s.frames.Next(s.page.Take(), s.page.Preview(), size)
	} else {
		for _, row := range s.page.Take() {
			out = row.Append(out, s.Colour)
		}
	}
	if len(out) > 0 && s.err == nil {
		_, s.err = s.out.Write(out)
	}
}
