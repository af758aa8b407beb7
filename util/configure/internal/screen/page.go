package screen

import (
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kumi/lib/draw"
	"kumi/lib/editor"
	"kumi/lib/styled"
	"kumi/lib/term"
)

const (
	margin = 1
	widest = 110
)

// Page is what stands above a question.
type Page struct{ Title, Text string }

type note struct {
	mark styled.Span
	text string
}

// Done says on the next page what has been done.
func (s *Screen) Done(text string) { s.note("✓ ", styled.Green, text) }

// Warn says on the next page what the user should know.
func (s *Screen) Warn(text string) { s.note("! ", styled.Magenta, text) }

// Failed says on the next page what has gone wrong.
func (s *Screen) Failed(err error) { s.note("✗ ", styled.Red, err.Error()) }

func (s *Screen) note(mark string, colour styled.Style, text string) {
	if added := (note{styled.Span{Text: mark, Style: colour | styled.Bold}, text}); !slices.Contains(s.notes, added) {
		s.notes = append(s.notes, added)
	}
}

// TakeNotes returns the notes that no page has shown yet, and forgets them.
func (s *Screen) TakeNotes() (texts []string) {
	for _, note := range s.notes {
		texts = append(texts, note.text)
	}
	s.notes = nil
	return texts
}

// view is a page while it is shown.
type view struct {
	Page
	notes []note
	keys  []string
	// scrolled rows of the text are above what shows, and hidden rows do not fit.
	scrolled, hidden int
}

func (s *Screen) view(page Page, keys ...string) *view {
	v := &view{Page: page, notes: s.notes, keys: keys}
	s.notes = nil
	return v
}

// scroll reports whether it has used the key, which it does only for text that does not fit.
func (v *view) scroll(event editor.Event) bool {
	step := map[string]int{"pgup": -1, "pgdown": +1}[event.Key]
	v.scrolled += step * max(1, draw.SizeOf(os.Stdout).Rows/4)
	return step != 0 && v.hidden > 0
}

// body is the part of a page that takes the answer.
type body struct {
	rows []styled.Row
	// column and row place the cursor, if it shows.
	cursor      bool
	column, row int
}

// draw keeps the rows that the body needs at least from the text, and offers it all that the text leaves.
func (v *view) draw(least int, lay func(draw.Size) body) {
	size := draw.SizeOf(os.Stdout)
	width := max(8, min(size.Columns-2*margin, widest))
	rows := []styled.Row{v.heading(width), {styled.Line(width)}}
	room := max(1, size.Rows-len(rows)-2)
	text := v.text(width)
	fits, gap := max(0, room-least-1), 1
	if len(text) > fits && fits < room/2 { // a low window gives up its blank rows and some items, and not the failure or the question
		room++
		fits, gap = max(room-least, room/2), 0
	}
	if v.hidden = max(0, len(text)-fits); v.hidden > 0 && fits > 1 {
		v.hidden++
		v.scrolled = max(0, min(v.scrolled, v.hidden))
		text = text[v.scrolled:][:fits-1]
		text = append(text, styled.Row{span(styled.Dim, "… PgDn and PgUp scroll")})
	}
	if text = text[:min(len(text), fits)]; len(text) > 0 {
		rows, room = slices.Concat(rows, text, make([]styled.Row, gap)), room-len(text)-gap
	}
	answer := lay(draw.Size{Columns: width, Rows: room})
	cursor := ansi.CursorPosition(margin+answer.column+1, len(rows)+answer.row+1) + ansi.ShowCursor
	rows = append(rows, answer.rows[:min(len(answer.rows), room)]...)
	rows = append(append(rows, make([]styled.Row, max(0, size.Rows-len(rows)-1))...), footer(v.keys, width))

	frame := []byte(ansi.HideCursor)
	for i, row := range rows[:min(len(rows), size.Rows)] {
		frame = append(frame, ansi.CursorPosition(1, i+1)+strings.Repeat(" ", margin)...)
		frame = cut(row, width).Append(frame, term.Colours(os.Stdout))
		frame = append(frame[:len(frame)-1], ansi.EraseLineRight...)
	}
	if answer.cursor {
		frame = append(frame, cursor...)
	}
	put(string(frame))
}

func (v *view) heading(width int) styled.Row {
	if v.Title == "" {
		return styled.Row{span(styled.Bold, "kumi configure")}
	}
	row := styled.Row{span(styled.Dim, "kumi configure › "), span(styled.Bold, v.Title)}
	if row.Width() > width {
		return row[1:]
	}
	return row
}

func (v *view) text(width int) (rows []styled.Row) {
	for _, note := range v.notes {
		mark := note.mark
		for _, row := range wrap(0, note.text, width-2) {
			rows, mark = append(rows, append(styled.Row{mark}, row...)), styled.Spaces(2)
		}
	}
	if len(rows) > 0 && v.Text != "" {
		rows = append(rows, nil)
	}
	return append(rows, wrap(0, v.Text, width)...)
}

// footer leaves out the first keys where not all fit.
func footer(keys []string, width int) styled.Row {
	for ; ; keys = keys[1:] {
		if row := (styled.Row{span(styled.Dim, strings.Join(keys, " · "))}); row.Width() <= width || len(keys) == 1 {
			return row
		}
	}
}

var oneLine = strings.NewReplacer("\n", "^J", "\t", "^I")

func span(style styled.Style, text string) styled.Span {
	return styled.Span{Text: oneLine.Replace(styled.Safe(text)), Style: style}
}

func wrap(style styled.Style, text string, width int) []styled.Row {
	return styled.Wrapper{Width: width}.All(styled.Row{{Text: styled.Safe(text), Style: style}})
}

func cut(row styled.Row, width int) styled.Row {
	if row.Width() <= width {
		return row
	}
	return append(styled.Fold(row, width-1)[0], span(styled.Dim, "…"))
}

// cutMiddle is for names, which often differ only in their ends.
func cutMiddle(row styled.Row, width int) styled.Row {
	if row.Width() <= width {
		return row
	}
	last := row[len(row)-1]
	end := styled.Span{Text: ansi.TruncateLeft(last.Text, ansi.StringWidth(last.Text)-width/2+1, ""), Style: last.Style}
	return append(cut(row, max(2, width-styled.Row{end}.Width())), end)
}

// Read shows a text until the user leaves it.
func (s *Screen) Read(page Page) error {
	for v := s.view(page, "↑↓ scroll", "Esc back"); ; {
		v.draw(0, func(draw.Size) body { return body{} })
		event, err := s.next(nil)
		if err != nil || event.Key == "enter" {
			return err
		}
		v.scroll(event)
		v.scrolled += steps[event.Key]
	}
}
