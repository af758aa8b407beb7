// Package styled holds text with its styles, and lays it out in rows.
//
// The colours are among the terminal's own sixteen, and leave out yellow, black
// and white. They suit a light and a dark background alike, so the terminal is
// never asked which it has: its reply would be mixed up with what is typed.
package styled

import (
	"strings"

	"github.com/clipperhouse/displaywidth"

	"kumi/lib/term"
)

// Style is a set of attributes and at most one colour.
type Style uint16

// The attributes.
const (
	Bold Style = 1 << iota
	Dim
	Italic
	Underline
	Strike
	// Whole keeps a span on one row, so that it can be copied.
	Whole
)

// The colours, by their numbers in SGR.
const (
	Red     Style = 1 << 8
	Green   Style = 2 << 8
	Blue    Style = 4 << 8
	Magenta Style = 5 << 8
	Cyan    Style = 6 << 8

	colours Style = 7 << 8
)

// With adds the attributes of other, and takes its colour if it has one.
func (s Style) With(other Style) Style {
	if other&colours != 0 {
		s &^= colours
	}
	return s | other
}

func (s Style) appendSGR(out []byte) []byte {
	out = append(out, "\x1b[0"...)
	for bit, parameter := range []byte("12349") {
		if s&(1<<bit) != 0 {
			out = append(out, ';', parameter)
		}
	}
	if s&colours != 0 {
		out = append(out, ';', '3', '0'+byte(s>>8))
	}
	return append(out, 'm')
}

// Span is text in one style. It holds no control character but tabs and newlines.
type Span struct {
	Text  string `json:"text"`
	Style Style  `json:"style,omitzero"`
}

// Safe spells out whatever in text a terminal would act on.
func Safe(text string) string { return term.Visible(strings.ReplaceAll(text, "\r", "^M")) }

// Row is a run of spans.
type Row []Span

// Width returns the columns that the row takes.
func (r Row) Width() (width int) {
	for _, span := range r {
		width += displaywidth.String(span.Text)
	}
	return width
}

// Trimmed returns the row without its last spaces.
func (r Row) Trimmed() Row {
	for ; len(r) > 0; r = r[:len(r)-1] {
		last := r[len(r)-1]
		switch text := strings.TrimRight(last.Text, " "); text {
		case "":
		case last.Text:
			return r
		default:
			return append(r[:len(r)-1:len(r)-1], Span{text, last.Style})
		}
	}
	return nil
}

// Append appends the row and a newline to out. It leaves no style switched on.
func (r Row) Append(out []byte, colour bool) []byte {
	var current Style
	for _, span := range r {
		if style := span.Style &^ Whole; colour && style != current && span.Text != "" {
			out, current = style.appendSGR(out), style
		}
		out = append(out, span.Text...)
	}
	if current != 0 {
		out = Style(0).appendSGR(out)
	}
	return append(out, '\n')
}

// Spaces returns a span of count spaces.
func Spaces(count int) Span { return Span{Text: strings.Repeat(" ", max(count, 0))} }

// Line returns a dim rule of the given width.
func Line(width int) Span { return Span{strings.Repeat("─", max(width, 0)), Dim} }
