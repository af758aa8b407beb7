package records

import (
	"errors"
	"io"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

// cell is a value, and the way that it was written.
type cell struct{ raw, value string }

// noSeparator reads each line as one cell: no line holds a NUL.
const noSeparator = "\x00"

// row reads the cells of one row. encoding/csv would not do: it drops empty
// rows and the cells' own spelling, and takes stray quotes only by also letting
// an open one swallow the file.
func (s *source) row(separator string) (cells []cell, err error) {
	rest, err := s.next()
	for err == nil {
		var c cell
		if strings.HasPrefix(strings.TrimLeft(rest, " "), `"`) {
			c, rest, err = s.quoted(rest, separator)
		} else {
			c.raw, rest = untilSeparator(rest, separator)
			c.value = c.raw
		}
		cells = append(cells, c)
		var more bool
		if rest, more = strings.CutPrefix(rest, separator); !more {
			break
		}
	}
	return cells, err
}

func untilSeparator(text, separator string) (before, rest string) {
	before, _, _ = strings.Cut(withoutEnding(text), separator)
	return before, text[len(before):]
}

// quoted reads a cell that starts with a quote, over as many lines as it has.
func (s *source) quoted(line, separator string) (c cell, rest string, err error) {
	first := s.number
	unclosed := func() error {
		return exit.Errorf(exit.Usage, "line %d opens a quote that is not closed at the end of a cell; close it, and write a quote inside a cell as two", first)
	}
	var earlier strings.Builder
	end := strings.IndexByte(line, '"') + 1
	for {
		at := strings.IndexByte(line[end:], '"')
		if at < 0 {
			earlier.WriteString(line)
			if line, err = s.next(); errors.Is(err, io.EOF) || earlier.Len() > wire.MaxPrompt {
				err = unclosed()
			}
			if end = 0; err != nil {
				return c, "", err
			}
			continue
		}
		if end += at + 1; !strings.HasPrefix(line[end:], `"`) {
			break
		}
		end++
	}
	after, rest := untilSeparator(line[end:], separator)
	c.raw = earlier.String() + line[:end+len(after)]
	switch {
	case isBlank(after):
		inner := strings.TrimSpace(c.raw)
		c.value = strings.ReplaceAll(strings.ReplaceAll(inner[1:len(inner)-1], `""`, `"`), "\r\n", "\n")
	case s.number > first:
		return c, "", unclosed()
	default: // "Emma" by Jane Austen
		c.value = c.raw
	}
	return c, rest, nil
}

// quote also quotes for the separators of other locales, where the rest of a cell could start a formula.
func quote(text string) string {
	if !strings.ContainsAny(text, "\",;\t|\r\n") && text == strings.TrimSpace(text) {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}

// defuse puts an apostrophe before text that a spreadsheet would run.
func defuse(text string) string {
	start := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	isNumber := gjson.Parse(text).Type == gjson.Number && gjson.Valid(text)
	if strings.IndexAny(start, "=+-@＝＋－＠") == 0 && !isNumber {
		return "'" + text
	}
	return text
}
