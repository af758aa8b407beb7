package editor

import (
	"fmt"

	"github.com/charmbracelet/x/ansi"
)

// Cursor remembers the way from the cursor back to the top of the rows that it was placed in.
type Cursor struct {
	// above holds the width of each row above it.
	above  []int
	column int
}

// Place returns what moves the cursor from the last of rows to a place in them.
func (c *Cursor) Place(rows []string, column, row int) string {
	c.above, c.column = nil, column
	for _, text := range rows[:row] {
		c.above = append(c.above, ansi.StringWidth(text))
	}
	return up(len(rows)-1-row) + ansi.CursorHorizontalAbsolute(column+1)
}

// Home returns what moves it back to the first row. Rows have wrapped if the window has narrowed since.
func (c *Cursor) Home(columns int) string {
	rows := c.column / columns
	for _, width := range c.above {
		rows += max(1, (width+columns-1)/columns)
	}
	*c = Cursor{}
	return up(rows)
}

func up(rows int) string {
	if rows <= 0 {
		return ""
	}
	return fmt.Sprintf("\x1b[%dA", rows)
}
