package records

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

const bom = "\uFEFF"

// source reads lines with their endings, and never waits for more than the line that is asked for.
type source struct {
	scanner *bufio.Scanner
	// marked is the encoding that a byte order mark named.
	marked encoding.Encoding
	// crEnds is set where a carriage return ends a line by itself.
	crEnds bool
	// scanned is how much of an unfinished line has been searched for its end.
	scanned int
	// number is that of the last line read.
	number int
	// held has the first lines, so that they can be read again.
	held    []string
	holding bool
	// binary is kept, so that a line which was refused in a look ahead is not then skipped.
	binary error
}

func newSource(r io.Reader, crEnds bool) *source {
	s := &source{crEnds: crEnds}
	buffered := bufio.NewReader(r)
	r = buffered
	// The library's own look for a mark waits for three bytes, which a short first line in a slow pipe lacks.
	if first, _ := buffered.Peek(1); len(first) == 1 && first[0] >= bom[0] {
		switch start, _ := buffered.Peek(len(bom)); {
		case string(start) == bom:
			s.marked = unicode.UTF8BOM
			_, _ = buffered.Discard(len(bom))
		case bytes.HasPrefix(start, []byte{0xFF, 0xFE}):
			s.marked = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
			r = s.marked.NewDecoder().Reader(r)
		case bytes.HasPrefix(start, []byte{0xFE, 0xFF}):
			s.marked = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
			r = s.marked.NewDecoder().Reader(r)
		}
	}
	s.scanner = bufio.NewScanner(r)
	s.scanner.Buffer(make([]byte, 64<<10), wire.MaxPrompt)
	s.scanner.Split(s.split)
	return s
}

func (s *source) split(data []byte, atEOF bool) (int, []byte, error) {
	if atEOF && s.number == 0 && !bytes.Contains(data, []byte("\n")) {
		s.crEnds, s.scanned = true, 0
	}
	endings := "\n"
	if s.crEnds {
		endings = "\r\n"
	}
	end := len(data)
	if at := bytes.IndexAny(data[s.scanned:], endings); at >= 0 {
		end = s.scanned + at + 1
		if bytes.HasPrefix(data[end-1:], []byte("\r\n")) {
			end++
		}
	}
	if end == 0 || !atEOF && end == len(data) && data[end-1] != '\n' {
		s.scanned = max(0, end-1)
		return 0, nil, nil
	}
	s.scanned = 0
	return end, data[:end], nil
}

func (s *source) next() (string, error) {
	if s.number < len(s.held) {
		s.number++
		return s.held[s.number-1], nil
	}
	if s.binary != nil {
		return "", s.binary
	}
	if !s.scanner.Scan() {
		switch err := s.scanner.Err(); {
		case err == nil:
			return "", io.EOF
		case errors.Is(err, bufio.ErrTooLong):
			return "", exit.Errorf(exit.Usage, "line %d is longer than the limit of %d MB; split it", s.number+1, wire.MaxPrompt>>20)
		default:
			return "", fmt.Errorf("cannot read stdin: %w", err)
		}
	}
	line := s.scanner.Text()
	if strings.Contains(line, "\x00") {
		s.binary = exit.Errorf(exit.Usage, "line %d is binary, not text (or UTF-16 with no byte order mark); save the input as text in UTF-8", s.number+1)
		return "", s.binary
	}
	if s.number++; s.holding {
		s.held = append(s.held, line)
	}
	return line, nil
}

func withoutEnding(line string) string { return strings.TrimRight(line, "\r\n") }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
