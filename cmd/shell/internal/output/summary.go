package output

import (
	"bytes"
	"sync"
	"time"

	"kumi/cmd/shell/internal/clean"
	"kumi/cmd/shell/internal/scratch"
	"kumi/lib/input"
)

const (
	// maxPreview is how much of one request's output is shown as it happens.
	maxPreview = 32 << 10
	// After that, one short line now and then shows that the command is alive.
	sampleEvery = time.Second
	maxSample   = 200
	// maxEnding is how much of the end is shown after all, since a verdict stands there.
	maxEnding = 2 << 10
)

// Summary is output for a model: an excerpt at the end, and a preview meanwhile.
type Summary struct {
	mu      sync.Mutex
	log     log
	cleaner *clean.Cleaner
	preview *clean.Cleaner
	limited *limiter
}

// NewSummary returns a Summary that saves long output in dir.
func NewSummary(dir scratch.Dir) *Summary {
	s := &Summary{log: log{dir: dir}}
	s.cleaner = clean.New(s.log.write)
	return s
}

// Write takes bytes from the terminal.
func (s *Summary) Write(raw []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleaner.Write(raw)
	if s.preview != nil {
		s.preview.Write(raw)
	}
}

// Preview passes show a bounded part of the text, from the last Take to the next.
func (s *Summary) Preview(show func(text string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleaner.Flush()
	s.limited = &limiter{show: show}
	if earlier := s.log.peek(); earlier.Size > 0 {
		s.limited.write([]byte(earlier.Text))
	}
	s.preview = clean.NewEager(s.limited.write)
}

// EndPreview ends the preview, and keeps the text for a later Take.
func (s *Summary) EndPreview() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.preview = nil
}

// Take returns the text since the last Take. Ended says that the command has.
func (s *Summary) Take(ended bool) Excerpt {
	s.mu.Lock()
	defer s.mu.Unlock()
	flush(s.cleaner, ended)
	if s.preview != nil {
		flush(s.preview, ended)
		s.limited.end()
		s.preview = nil
	}
	return s.log.take()
}

func flush(cleaner *clean.Cleaner, ended bool) {
	if ended {
		cleaner.End()
	} else {
		cleaner.Flush()
	}
}

type limiter struct {
	show    func(string)
	shown   int
	sampled time.Time
	// ending is the last of the text past maxPreview.
	ending []byte
}

func (l *limiter) write(text []byte) {
	room := maxPreview - l.shown
	if len(text) > room {
		l.ending = append(l.ending, text[max(0, len(text)-maxEnding):]...)
		l.ending = l.ending[max(0, len(l.ending)-maxEnding):]
	}
	switch {
	case len(text) <= room:
		l.show(string(text))
		l.shown += len(text)
	case room >= 0:
		l.show(string(wholeHead(text[:room])) + "\n[the output is long: from here on, one line a second is shown]\n")
		l.shown, l.sampled = maxPreview+1, time.Now()
	case time.Since(l.sampled) >= sampleEvery:
		text = bytes.TrimRight(text, "\n")
		line := text[bytes.LastIndexByte(text, '\n')+1:]
		l.show(string(input.WholeRunes(line[:min(len(line), maxSample)])) + "\n")
		l.sampled = time.Now()
	}
}

func (l *limiter) end() {
	if len(l.ending) == 0 {
		return
	}
	if newline := bytes.IndexByte(l.ending[:len(l.ending)-1], '\n'); newline >= 0 {
		l.ending = l.ending[newline+1:]
	}
	l.show("[it ends:]\n" + string(bytes.ToValidUTF8(l.ending, nil)))
}
