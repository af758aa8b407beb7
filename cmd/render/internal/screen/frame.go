package screen

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"kumi/cmd/render/internal/styled"
)

// Size is that of a terminal.
type Size struct{ Columns, Rows int }

// Frames works out the bytes that take a terminal from one frame to the next.
//
// Final rows are written once. Below them stands the preview, which must never
// reach the scrollback, where it could not be erased. The cursor rests on the
// row below that, so that ^C or a typed key spoils no text.
type Frames struct {
	Colour bool
	// Reflows says whether the terminal wraps its rows anew when it is made narrower.
	Reflows bool

	preview []shownRow
	begun   bool
}

type shownRow struct {
	text  string
	width int
}

// Rows are erased one by one: when all is erased from the top row down, tmux first copies the screen to its history.
const (
	eraseRow      = "\r\x1b[K"
	eraseRowAbove = "\x1b[A\x1b[K"
)

// Next returns what adds the final rows, and replaces the preview.
func (f *Frames) Next(final, preview []styled.Row, size Size) (out []byte) {
	var next []shownRow
	for _, row := range fit(preview, size) {
		next = append(next, shownRow{string(row.Append(nil, f.Colour)), row.Width()})
	}
	if len(final) == 0 && slices.Equal(next, f.preview) {
		return nil
	}
	if !f.begun {
		// This moves to a new row only if the cursor's row already holds text, which is so kept.
		out, f.begun = append(out, strings.Repeat(" ", size.Columns)...), true
	}
	out = append(out, eraseRow...)
	same := 0
	for len(final) == 0 && same < min(len(next), len(f.preview)) && next[same] == f.preview[same] {
		same++
	}
	for _, row := range f.preview[same:] {
		height := 1
		if f.Reflows {
			height += (row.width - 1) / size.Columns
		}
		out = append(out, strings.Repeat(eraseRowAbove, height)...)
	}
	for _, row := range final {
		out = row.Append(out, f.Colour)
	}
	for _, row := range next[same:] {
		out = append(out, row.text...)
	}
	f.preview = next
	return out
}

// Forget is for when something else has written to the terminal.
func (f *Frames) Forget() { f.preview, f.begun = nil, false }

// narrowest is the width down to which a terminal may shrink, with the preview still on its screen.
const narrowest = 40

// fit cuts the preview into rows of the screen, and leaves out its middle if it is too tall.
func fit(preview []styled.Row, size Size) (rows []styled.Row) {
	heights, total := []int{}, 0
	for _, row := range preview {
		for _, part := range styled.Fold(row, size.Columns, widest) {
			part = part.Trimmed()
			height := 1 + (part.Width()-1)/narrowest
			rows, heights, total = append(rows, part), append(heights, height), total+height
		}
	}
	room := size.Rows - 1
	if total <= room {
		return rows
	}
	if room < 2 {
		return nil
	}
	head, tail := 0, len(rows)-1
	room -= 1 + heights[tail]
	for ; head < min(2, tail) && heights[head] <= room/2; head++ {
		room -= heights[head]
	}
	for ; tail > head && heights[tail-1] <= room; tail-- {
		room -= heights[tail-1]
	}
	if tail == head {
		return rows
	}
	return slices.Concat(rows[:head], []styled.Row{{{Text: "⋮", Style: styled.Dim}}}, rows[tail:])
}

// widest is the most that any terminal takes for a character: some draw the
// parts of a joined emoji side by side. A row of the preview must never wrap.
func widest(character string) int {
	parts := 0
	for _, r := range character {
		parts += displaywidth.Rune(r)
	}
	return max(parts, displaywidth.String(character))
}
