// Package screen writes finished rows once, above a live region that it redraws.
//
// Erasing that region must not depend on a count of rows while frames follow one
// another: a terminal wraps its rows anew some time before it tells its size. So
// the cursor then rests, hidden, at the region's start, and a drawn one stands in
// for it. At an idle prompt it is the terminal's own, which input methods need.
package screen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kumi/lib/draw"
	"kumi/lib/editor"
	"kumi/lib/styled"
)

// Live is the region that is redrawn.
type Live struct {
	Rows []styled.Row
	// Column and Row are the cursor's; a Row below 0 means none.
	Column, Row int
	// Still is set where only a key will bring another frame, and little stands above the cursor.
	Still bool
}

// Screen works out the bytes of each frame.
type Screen struct {
	Colour bool
	// Dumb is set for a terminal that cannot move its cursor, and so has no live region.
	Dumb bool

	final []styled.Row
	// held is what was printed since Hold, or nil.
	held   *[]styled.Row
	cursor editor.Cursor
	// drawn is the live region as it stands, at size.
	drawn []string
	size  draw.Size
	// gap is set unless the last finished row is blank, and noted if it is a note's.
	gap, noted, begun bool
}

// Print adds finished rows, for the next frame.
func (s *Screen) Print(rows ...styled.Row) {
	if len(rows) > 0 {
		to := cmp.Or(s.held, &s.final)
		*to, s.gap, s.noted = append(*to, rows...), len(rows[len(rows)-1]) > 0, false
	}
}

// Hold keeps back what is printed from now on, so that nothing comes between the last rows and the live region.
func (s *Screen) Hold() { s.held, s.gap, s.noted = new([]styled.Row), true, false }

// Resume writes rows, and then what was held.
func (s *Screen) Resume(rows ...styled.Row) {
	if s.held != nil {
		s.final, s.held = slices.Concat(s.final, rows, *s.held), nil
	}
}

// Block is Print after a blank row.
func (s *Screen) Block(rows ...styled.Row) {
	if s.gap {
		s.Print(nil)
	}
	s.Print(rows...)
}

// Note is Block, with no blank row between one note and the next.
func (s *Screen) Note(rows ...styled.Row) {
	if s.noted {
		s.gap = false
	}
	s.Block(rows...)
	s.noted = true
}

// Gap reports whether what comes next needs a blank row before it.
func (s *Screen) Gap() bool { return s.gap }

// Pending reports whether there are finished rows to write.
func (s *Screen) Pending() bool { return len(s.final) > 0 }

func (s *Screen) paint(row styled.Row) string {
	return strings.TrimSuffix(string(row.Append(nil, s.Colour)), "\n")
}

func (s *Screen) takeFinal(out *strings.Builder) {
	for _, row := range s.final {
		out.WriteString(s.paint(row) + "\r\n")
	}
	s.final = nil
}

// Next returns what writes the finished rows, and replaces the live region.
func (s *Screen) Next(live Live, size draw.Size) string {
	var out strings.Builder
	if s.Dumb {
		s.takeFinal(&out)
		return out.String()
	}
	out.WriteString(ansi.SetModeSynchronizedOutput + ansi.HideCursor + s.cursor.Home(size.Columns))
	if !s.begun { // this moves to a new row only if the cursor's row already holds text, which is so kept
		out.WriteString(strings.Repeat(" ", size.Columns))
	}
	if !s.begun || s.Pending() || size != s.size {
		out.WriteString(draw.ErasePreview)
		s.drawn, s.size, s.begun = nil, size, true
	}
	s.takeFinal(&out)
	live = live.within(size)
	rows := s.paintLive(live, size)
	out.WriteString(ansi.ResetModeAutoWrap)
	s.overwrite(&out, rows)
	out.WriteString(ansi.SetModeAutoWrap)
	if live.Still && live.Row >= 0 {
		out.WriteString(s.cursor.Place(rows, live.Column, live.Row) + ansi.ShowCursor)
	} else {
		out.WriteString(s.cursor.Place(rows, 0, 0))
	}
	return out.String() + ansi.ResetModeSynchronizedOutput
}

// within keeps the rows about the cursor: one that has scrolled away cannot be erased.
func (l Live) within(size draw.Size) Live {
	if len(l.Rows) == 0 {
		l.Rows = []styled.Row{nil}
	}
	if from := len(l.Rows) - size.Rows; from > 0 {
		if l.Row >= 0 {
			from = min(from, l.Row)
		}
		l.Rows, l.Row = l.Rows[from:from+size.Rows], l.Row-from
	}
	l.Column = min(l.Column, size.Columns-1)
	return l
}

func (s *Screen) paintLive(live Live, size draw.Size) (rows []string) {
	for i, row := range live.Rows {
		text := s.paint(row)
		if i == live.Row && !live.Still {
			text = withCursor(text, live.Column)
		}
		rows = append(rows, ansi.Truncate(text, size.Columns, "…"))
	}
	return rows
}

func withCursor(row string, column int) string {
	row += strings.Repeat(" ", max(0, column+1-ansi.StringWidth(row)))
	under, width := ansi.FirstGraphemeCluster(ansi.Strip(ansi.TruncateLeft(row, column, "")), ansi.GraphemeWidth)
	return ansi.Truncate(row, column, "") + "\x1b[7m" + under + "\x1b[27m" + ansi.TruncateLeft(row, column+width, "")
}

// overwrite leaves alone the rows that have not changed, so that a spinner makes nothing flicker.
func (s *Screen) overwrite(out *strings.Builder, rows []string) {
	for i, row := range rows {
		if i > 0 {
			out.WriteString("\n")
		}
		switch {
		case i == len(rows)-1 && len(s.drawn) > len(rows):
			out.WriteString(draw.ErasePreview + row)
		case i >= len(s.drawn) || s.drawn[i] != row:
			out.WriteString("\r" + ansi.EraseLineRight + row)
		}
	}
	s.drawn = slices.Clone(rows)
}

// Leave returns what writes the finished rows and removes the live region, so that another program may write.
func (s *Screen) Leave(size draw.Size) string {
	var out strings.Builder
	if s.begun {
		out.WriteString(s.cursor.Home(size.Columns) + draw.ErasePreview + ansi.ShowCursor)
	}
	s.takeFinal(&out)
	s.Forget()
	return out.String()
}

// Forget is for when something else has moved the cursor: the next frame starts wherever that is.
func (s *Screen) Forget() { s.cursor, s.drawn, s.begun = editor.Cursor{}, nil, false }
