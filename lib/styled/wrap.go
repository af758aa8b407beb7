package styled

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

// Wrapper breaks text into rows, between words.
type Wrapper struct {
	Width int
	// Overflow leaves a Whole span that is wider than a row for the terminal to
	// wrap, which keeps a long address in one piece for copying and clicking.
	Overflow bool
}

// Wrap goes on from the unfinished row open. It returns the rows that text fills, and the next unfinished one.
func (w Wrapper) Wrap(open, text Row) (rows []Row, rest Row) {
	row, used := slices.Clone(open), open.Width()
	breakRow := func() { rows, row, used = append(rows, row.Trimmed()), nil, 0 }
	for word := range Words(text, w.Width) {
		width := max(word.Width(), 1) // or a row of characters with no width would never end
		switch first := word[0].Text; {
		case first == "\n":
			breakRow()
			continue
		case first == " " && len(word) == 1:
			if used < w.Width {
				row, used = append(row, word[0]), used+1
			}
			continue
		case used+width > w.Width && len(row.Trimmed()) > 0:
			breakRow()
		case used+width > w.Width:
			row, used = nil, 0
		}
		if width > w.Width && (!w.Overflow || !slices.ContainsFunc(word, isWhole)) {
			parts := Fold(word, w.Width)
			rows, word = append(rows, parts[:len(parts)-1]...), parts[len(parts)-1]
			width = word.Width()
		}
		row, used = append(row, word...), used+width
	}
	return rows, row
}

// All wraps the whole of text.
func (w Wrapper) All(text Row) []Row {
	rows, rest := w.Wrap(nil, text)
	if rest = rest.Trimmed(); len(rest) > 0 {
		rows = append(rows, rest)
	}
	return rows
}

func isWhole(span Span) bool { return span.Style&Whole != 0 }

// Words yields the runs of text that a row should not break, and each space
// and newline alone. A Whole span counts as a word if it fits in width. The
// row that it yields is reused.
func Words(text Row, width int) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		var word Row
		more, before := true, character{}
		flush := func() {
			more = more && (len(word) == 0 || yield(word))
			word = word[:0]
		}
		for _, span := range text {
			unbroken := isWhole(span) && displaywidth.String(span.Text) <= width
			start, at := 0, 0
			keep := func() {
				if start < at {
					word = append(word, Span{span.Text[start:at], span.Style})
				}
				start = at
			}
			for each := displaywidth.StringGraphemes(span.Text); each.Next(); {
				next := character{wide: each.Width() > 1}
				next.first, _ = utf8.DecodeRuneInString(each.Value())
				blank := next.first == '\n' || next.first == '\t' || each.Value() == " " && !unbroken
				if blank || before.partsFrom(next) && (!unbroken || at == 0) {
					keep()
					flush()
				}
				at, before = at+len(each.Value()), next
				if blank {
					word, start = append(word, Span{strings.ReplaceAll(each.Value(), "\t", " "), span.Style}), at
					flush()
				}
			}
			keep()
		}
		flush()
	}
}

type character struct {
	first rune
	wide  bool
}

// partsFrom allows for Chinese and Japanese, which break between any two
// characters, but not after an opening mark or before a closing one.
func (c character) partsFrom(next character) bool {
	return (c.wide || next.wide) && !unicode.In(c.first, unicode.Ps, unicode.Pi) && !unicode.In(next.first, unicode.Pe, unicode.Pf, unicode.Po)
}

const tabStop = 8

// Fold cuts a row wherever it fills the width, as a terminal does, and turns its tabs into spaces.
func Fold(text Row, width int) []Row {
	var rows []Row
	var row Row
	used := 0
	for _, span := range text {
		start, at := 0, 0
		for each := displaywidth.StringGraphemes(span.Text); each.Next(); at += len(each.Value()) {
			if each.Value() == "\t" {
				gap := Spaces(min(tabStop-used%tabStop, width-used))
				row, start, used = append(row, Span{span.Text[start:at], span.Style}, gap), at+1, used+len(gap.Text)
				continue
			}
			columns := each.Width()
			if used+columns > width && used > 0 {
				rows, row, start, used = append(rows, append(row, Span{span.Text[start:at], span.Style})), nil, at, 0
			}
			used += columns
		}
		row = append(row, Span{span.Text[start:], span.Style})
	}
	return append(rows, row)
}
