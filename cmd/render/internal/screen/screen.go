// Package screen writes pages out: row by row to a file, and to a terminal with
// a preview of what is not final yet.
package screen

import (
	"cmp"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"kumi/cmd/render/internal/inline"
	"kumi/cmd/render/internal/page"
	"kumi/lib/draw"
)

const (
	// frameTime keeps the cost of previews in step with time, and not with the number of writes.
	frameTime = 15 * time.Millisecond
	// dragTime is how long after a resize more are expected. Until then the preview is
	// narrow: each step of a drag would wrap a wide one, and push it towards the scrollback.
	dragTime = time.Second
)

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

	mu      sync.Mutex
	page    page.Page
	frames  Frames
	due     bool
	resized time.Time
	err     error
}

// Plain returns a screen that writes only final rows.
func Plain(out io.Writer, options Options) *Screen { return &Screen{Options: options, out: out} }

// Live returns a screen that shows text as it arrives.
func Live(terminal *os.File, options Options) *Screen {
	s := &Screen{Options: options, out: terminal, terminal: terminal}
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	go func() {
		for range resized {
			s.mu.Lock()
			s.resized = time.Now()
			s.schedule()
			s.mu.Unlock()
		}
	}()
	return s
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
	s.page, s.frames = page.Page{}, Frames{}
	return s.err
}

func (s *Screen) measure() (size draw.Size) {
	if s.terminal != nil {
		size = draw.SizeOf(s.terminal)
	}
	s.page.Width, s.page.Styler = cmp.Or(s.Width, size.Columns), inline.Styler{Marks: !s.Colour}
	s.frames.Colour = s.Colour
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
		if time.Since(s.resized) < dragTime {
			s.page.Width = min(s.page.Width, narrowest)
			s.schedule()
		}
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
