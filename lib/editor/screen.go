package editor

import (
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kumi/lib/draw"
	"kumi/lib/term"
)

// screen draws the field where the cursor is.
type screen struct{ cursor Cursor }

func (s *screen) draw(field *Field) {
	size := draw.SizeOf(os.Stdout)
	size.Rows-- // a row that has scrolled away cannot be drawn again
	rows, column, row := field.View(size)
	put(s.erase() + strings.Join(rows, "\r\n") + s.cursor.Place(rows, column, row))
}

// erase returns what removes the last frame.
func (s *screen) erase() string {
	return s.cursor.Home(draw.SizeOf(os.Stdout).Columns) + draw.ErasePreview
}

// settle leaves text in place of the frame, wrapped by the terminal so that it can be copied.
func (s *screen) settle(text string) {
	put(s.erase() + prompt + strings.ReplaceAll(term.Visible(text), "\n", "\r\n"+continuation) + "\r\n")
}

func (s *screen) clear() {
	s.cursor = Cursor{}
	put(ansi.CursorHomePosition + ansi.EraseEntireScreen)
}

// put ignores a failure, which the next read meets too.
func put(text string) { _, _ = io.WriteString(os.Stdout, text) }
