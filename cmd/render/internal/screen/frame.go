package screen

import (
	"fmt"
	"slices"
	"strings"

	"kumi/lib/draw"
	"kumi/lib/styled"
)

// Frames works out the bytes that take a terminal from one frame to the next.
//
// Final rows are written once. Below them stands the preview, which must never
// reach the scrollback, where it could not be erased. The cursor rests at the
// preview's start, so that erasing it needs no count of rows. A count would be
// wrong after a resize, since a terminal wraps its rows anew some time before it
// tells its size, and would take with it what another program has written.
type Frames struct {
	Colour bool

	preview string
	size    draw.Size
	begun   bool
}

const (
	// With wrapping off, each row of the preview takes one row, whatever the width is by now.
	wrapOff = "\x1b[?7l"
	wrapOn  = "\x1b[?7h"
)

// Next returns what adds the final rows, and replaces the preview.
func (f *Frames) Next(final, preview []styled.Row, size draw.Size) (out []byte) {
	next := f.paint(fit(preview, size))
	if len(final) == 0 && next == f.preview && (next == "" || size == f.size) {
		return nil
	}
	if !f.begun {
		// This moves to a new row only if the cursor's row already holds text, which is so kept.
		out, f.begun = append(out, strings.Repeat(" ", size.Columns)...), true
	}
	out = append(out, draw.ErasePreview...)
	for _, row := range final {
		out = row.Append(out, f.Colour)
	}
	f.preview, f.size = next, size
	return append(out, next...)
}

func (f *Frames) paint(rows []styled.Row) string {
	if len(rows) == 0 {
		return ""
	}
	out := []byte(wrapOff)
	for _, row := range rows {
		out = row.Append(out, f.Colour)
	}
	return fmt.Sprintf("%s\x1b[%dA%s", out, len(rows), wrapOn)
}

// narrowest is the width down to which a terminal may shrink, with the preview still on its screen.
const narrowest = 40

// fit cuts the preview into rows of the screen, and leaves out its middle if it is
// too tall. When a terminal shrinks, rows grow upwards. So the preview takes at
// most half of the screen, and what it may grow by takes at most the other half.
func fit(preview []styled.Row, size draw.Size) (rows []styled.Row) {
	costs, total := []int{}, 0
	for _, row := range preview {
		for _, part := range styled.Fold(row, size.Columns) {
			part = part.Trimmed()
			cost := max((part.Width()-1)/narrowest, 1)
			rows, costs, total = append(rows, part), append(costs, cost), total+cost
		}
	}
	room := (size.Rows - 1) / 2
	switch {
	case total <= room || len(rows) == 0:
		return rows
	case room < 2:
		return rows[len(rows)-min(size.Rows-1, 1):]
	}
	head, tail := 0, len(rows)-1
	room -= 1 + costs[tail]
	for ; head < min(2, tail) && costs[head] <= room/2; head++ {
		room -= costs[head]
	}
	for ; tail > head && costs[tail-1] <= room; tail-- {
		room -= costs[tail-1]
	}
	if tail == head {
		return rows
	}
	return slices.Concat(rows[:head], []styled.Row{{{Text: "⋮", Style: styled.Dim}}}, rows[tail:])
}
