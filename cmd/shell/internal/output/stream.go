package output

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"kumi/cmd/shell/internal/clean"
	"kumi/cmd/shell/internal/scratch"
	"kumi/lib/input"
)

// Stream is output for a script: all of it, at the pace of its reader. What
// comes while there is no reader is kept, as far as there is room.
type Stream struct {
	mu      sync.Mutex
	log     log
	cleaner *clean.Cleaner
	reader  func(text string)
}

// NewStream returns a Stream that keeps long output in dir.
func NewStream(dir scratch.Dir) *Stream {
	s := &Stream{log: log{dir: dir}}
	s.cleaner = clean.NewEager(func(text []byte) {
		if s.reader != nil {
			s.reader(string(text))
		} else {
			s.log.write(text)
		}
	})
	return s
}

// Write takes bytes from the terminal.
func (s *Stream) Write(raw []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleaner.Write(raw)
}

// Start passes reader all text from now until Detach, and earlier an excerpt of what came before.
func (s *Stream) Start(earlier, reader func(text string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleaner.End()
	s.reader = reader
	if kept := s.log.take(); kept.Size > 0 {
		earlier(strings.TrimSuffix(kept.Text, "\n") + "\n")
	}
}

// Resume is Start that passes reader what came before too. It returns false
// if reader got only the head and tail of that.
func (s *Stream) Resume(reader func(text string)) (whole bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reader = reader
	kept := s.log.take()
	if kept.Cut() && kept.Saved == kept.Size {
		if file, err := os.Open(kept.File); err == nil {
			defer file.Close()
			whole = replay(file, reader) == kept.Size
			if whole && os.Remove(kept.File) == nil {
				s.log.diskUsed -= kept.Saved
			}
			return whole
		}
	}
	if kept.Size > 0 {
		reader(kept.Text)
	}
	return !kept.Cut()
}

// Detach passes the reader the unfinished line, and lets it go. Ended says that the command has.
func (s *Stream) Detach(ended bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reader != nil {
		flush(s.cleaner, ended)
		s.reader = nil
	}
}

func replay(file io.Reader, reader func(string)) (size int64) {
	const piece = 32 << 10
	buffered := bufio.NewReaderSize(file, piece)
	for {
		text, err := buffered.Peek(piece)
		if text = input.WholeRunes(text); len(text) == 0 || err != nil && !errors.Is(err, io.EOF) {
			return size
		}
		reader(string(text))
		n, _ := buffered.Discard(len(text))
		size += int64(n)
	}
}
