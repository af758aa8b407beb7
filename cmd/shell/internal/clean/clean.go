// Package clean turns what programs write to a terminal into plain UTF-8 text.
//
// It obeys the sequences that move the cursor or erase, so that a progress bar
// leaves its last state, and drops the rest. It is no terminal emulator: lines
// never wrap and tabs stay tabs, so plain text comes through byte for byte.
package clean

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Height is the number of lines that a program can still go back to and change.
const Height = 50

const (
	escape = 0x1b
	bell   = 0x07
	// maxSequence ends what only looks like an escape sequence, as in binary data.
	maxSequence = 64 << 10
)

type state int

const (
	inText state = iota
	inEscape
	inControlSequence
	inString
)

// Cleaner cleans one stream. How the stream is split into writes makes no difference.
type Cleaner struct {
	screen   screen
	state    state
	sequence []byte
	// partial is the start of a character whose other bytes are yet to come.
	partial []byte
}

// New returns a Cleaner that holds back the last lines until Flush, in case they are redrawn.
func New(emit func(text []byte)) *Cleaner {
	return &Cleaner{screen: screen{emit: emit, patient: true, holding: true}}
}

// NewEager returns a Cleaner that passes on each line as it ends, until a
// program first moves up to redraw one. The first state of such a line stays.
func NewEager(emit func(text []byte)) *Cleaner { return &Cleaner{screen: screen{emit: emit}} }

// Write takes the next bytes from the terminal.
func (c *Cleaner) Write(raw []byte) {
	if len(c.partial) > 0 {
		raw, c.partial = append(c.partial, raw...), nil
	}
	for len(raw) > 0 {
		if c.state == inText && c.screen.atFreshLine() {
			plain := plainLines(raw)
			c.screen.finished = append(c.screen.finished, plain...)
			if raw = raw[len(plain):]; len(raw) == 0 {
				break
			}
		}
		if !utf8.FullRune(raw) {
			c.partial = bytes.Clone(raw)
			break
		}
		r, size := utf8.DecodeRune(raw)
		c.take(r)
		raw = raw[size:]
	}
	c.screen.release()
}

// Flush passes on all that is held back, with the unfinished line. A character
// or sequence that is incomplete waits for its rest.
func (c *Cleaner) Flush() { c.screen.flush() }

// End is Flush where no rest can follow.
func (c *Cleaner) End() {
	if len(c.partial) > 0 {
		c.take(utf8.RuneError)
	}
	c.state, c.partial = inText, nil
	c.screen.flush()
}

// plainLines returns the whole lines at the start of raw that need no cleaning.
func plainLines(raw []byte) []byte {
	end := 0
	for i, b := range raw {
		switch {
		case b == '\n':
			end = i + 1
		case b < ' ' && b != '\t', b > '~', i-end >= maxWidth:
			return raw[:end]
		}
	}
	return raw[:end]
}

func (c *Cleaner) take(r rune) {
	switch {
	case r == escape:
		c.state, c.sequence = inEscape, c.sequence[:0]
	case c.state == inText, r == '\n', len(c.sequence) > maxSequence:
		c.state = inText
		c.text(r)
	case c.state == inString:
		if c.sequence = append(c.sequence, byte(r)); r == bell {
			c.state = inText
		}
	case r < ' ' || r > '~':
		c.state = inText
		c.text(r)
	case r < '0', c.state == inControlSequence && r < '@':
		c.sequence = append(c.sequence, byte(r))
	case c.state == inControlSequence:
		c.state = inText
		c.control(r, string(c.sequence))
	default:
		c.endEscape(r)
	}
}

func (c *Cleaner) text(r rune) {
	switch s := &c.screen; {
	case r == '\n':
		s.newline()
	case r == '\r':
		s.moveToColumn(0)
	case r == '\b':
		s.moveToColumn(s.column - 1)
	case r == '\t' || !unicode.IsControl(r):
		s.put(r)
	}
}

func (c *Cleaner) endEscape(final rune) {
	c.state = inText
	if len(c.sequence) > 0 {
		return
	}
	switch final {
	case '[':
		c.state = inControlSequence
	case ']', 'P', 'X', '^', '_':
		c.state = inString
	case 'M':
		c.screen.up(1)
	case '7':
		c.screen.savedColumn = c.screen.column
	case '8':
		c.screen.moveToColumn(c.screen.savedColumn)
	}
}

func (c *Cleaner) control(final rune, parameters string) {
	first, second, _ := strings.Cut(parameters, ";")
	s, count := &c.screen, max(1, number(first))
	switch final {
	case 'A':
		s.up(count)
	case 'B':
		s.down(count)
	case 'C':
		s.moveToColumn(s.column + count)
	case 'D':
		s.moveToColumn(s.column - count)
	case 'E':
		s.down(count)
		s.moveToColumn(0)
	case 'F':
		s.up(count)
		s.moveToColumn(0)
	case 'G':
		s.moveToColumn(count - 1)
	case 'H', 'f':
		s.moveToRow(count - 1)
		s.moveToColumn(number(second) - 1)
	case 'J':
		s.eraseRows(number(first))
	case 'K':
		s.eraseInRow(number(first))
	case 's':
		s.savedColumn = s.column
	case 'u':
		if parameters == "" {
			s.moveToColumn(s.savedColumn)
		}
	}
}

func number(parameter string) int {
	if parameter == "" {
		return 0
	}
	n, _ := strconv.ParseUint(parameter, 10, 16)
	return int(n)
}
