package draw

import (
	"cmp"
	"os"

	xterm "golang.org/x/term"
)

// Size is that of a terminal.
type Size struct{ Columns, Rows int }

// SizeOf returns the size of the terminal that file is, or else a usual one.
func SizeOf(file *os.File) Size {
	columns, rows, _ := xterm.GetSize(int(file.Fd()))
	return Size{cmp.Or(max(columns, 0), 80), cmp.Or(max(rows, 0), 24)}
}
