// Package view turns what the agent says and does into rows.
//
// All text from elsewhere becomes a span through Span, which spells out what a terminal would obey.
package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kumi/lib/input"
	"kumi/lib/styled"
)

// Width is the number of columns to lay out for.
type Width int

// Span returns text on one line.
func Span(style styled.Style, text string) styled.Span {
	return styled.Span{Text: strings.ReplaceAll(styled.Safe(text), "\n", " "), Style: style}
}

// Dim is Span for what matters less.
func Dim(text string) styled.Span { return Span(styled.Dim, text) }

// bytesPerColumn bounds the work on a long line of which one row is shown.
const bytesPerColumn = 16

// Row returns spans as one row, which ends in … if it is cut.
func (w Width) Row(spans ...styled.Span) styled.Row {
	row := slices.Clone(spans)
	for i, span := range row {
		if most := int(w) * bytesPerColumn; len(span.Text) > most {
			row[i].Text = string(input.WholeRunes([]byte(span.Text[:most]))) + "…"
		}
	}
	if parts := styled.Fold(row, int(w)); len(parts) == 1 {
		return parts[0]
	}
	return append(styled.Fold(row, int(w)-1)[0], Dim("…"))
}

// Hang wraps text between words, after a mark that its later rows are indented by.
func (w Width) Hang(mark styled.Span, style styled.Style, text string) []styled.Row {
	indent := styled.Row{mark}.Width()
	rows := styled.Wrapper{Width: max(1, int(w)-indent)}.All(styled.Row{{Text: styled.Safe(text), Style: style}})
	return behind(mark, styled.Spaces(indent), rows)
}

// Fold is Hang for text in which each space counts.
func (w Width) Fold(mark, more styled.Span, text ...styled.Span) []styled.Row {
	return behind(mark, more, styled.Fold(text, max(2, int(w)-styled.Row{mark}.Width())))
}

func behind(first, later styled.Span, rows []styled.Row) []styled.Row {
	for i, row := range rows {
		rows[i], first = append(styled.Row{first}, row...), later
	}
	return rows
}

// Note is a line of the interface's own.
func (w Width) Note(text string) []styled.Row { return w.Hang(Dim("· "), styled.Dim, text) }

// Failure is one that tells of an error.
func (w Width) Failure(text string) []styled.Row {
	return w.Hang(Span(styled.Red, "✗ "), styled.Red, text)
}

// messageRows is how much of the user's own message is repeated.
const messageRows = 20

// Message is what the user said.
func (w Width) Message(text string) []styled.Row {
	start := text[:min(len(text), messageRows*int(w)*4)]
	rows := w.Hang(Span(styled.Cyan|styled.Bold, "> "), styled.Cyan, strings.TrimRight(start, "\n"))
	if len(rows) <= messageRows && start == text {
		return rows
	}
	return append(rows[:min(len(rows), messageRows/2)], w.Row(Dim("  … "+Count(len(Lines(text)), "line")+" in all")))
}

// Lines returns those of text, without their ends.
func Lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Count returns a number and its noun.
func Count(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// Tokens rounds a number of them.
func Tokens(count int) string {
	switch {
	case count < 1000:
		return fmt.Sprint(count)
	case count < 999_500:
		return fmt.Sprintf("%.0fk", float64(count)/1e3)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(count)/1e6), ".0") + "M"
}

// Since returns the whole seconds that have passed.
func Since(start time.Time) string { return time.Since(start).Truncate(time.Second).String() }

// longestWord is how much of a word may wait for its end.
const longestWord = 200

// Flow wraps plain text as it arrives.
type Flow struct {
	Margin styled.Span
	Style  styled.Style

	open styled.Row
	// held may be the start of a word, or of blank lines that end the text.
	held string
}

// Add returns the rows that text finishes, and those that may yet change.
func (f *Flow) Add(w Width, text string, end bool) (final, preview []styled.Row) {
	wrapper := styled.Wrapper{Width: max(1, int(w)-styled.Row{f.Margin}.Width())}
	span := func(text string) styled.Row {
		return styled.Row{{Text: styled.Safe(strings.ReplaceAll(text, "\r\n", "\n")), Style: f.Style}}
	}
	text = f.held + text
	whole := len(strings.TrimRight(text[:strings.LastIndexAny(text, " \n")+1], " \r\n"))
	if len(text)-whole > longestWord {
		whole = len(text)
	}
	final, f.open = wrapper.Wrap(f.open, span(text[:whole]))
	f.held = text[whole:]
	preview, last := wrapper.Wrap(f.open, span(strings.TrimRight(f.held, " \r\n")))
	if len(last) > 0 {
		preview = append(preview, last)
	}
	if end {
		final, preview, f.open, f.held = append(final, preview...), nil, nil, ""
	}
	return behind(f.Margin, f.Margin, final), behind(f.Margin, f.Margin, preview)
}
