package editor

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"charm.land/bubbles/v2/textarea"
	"github.com/charmbracelet/x/ansi"
	xterm "golang.org/x/term"

	"kumi/lib/term"
)

// screen draws the text area where the cursor is.
type screen struct {
	width, height int
	// above holds the width of each row that was drawn above the cursor, and column is the cursor's.
	above  []int
	column int
}

func (s *screen) fit(area *textarea.Model) {
	width, height, _ := xterm.GetSize(int(os.Stdout.Fd()))
	s.width, s.height = cmp.Or(width, 80), cmp.Or(height, 24)
	area.MaxHeight = max(1, s.height-1) // a row that has scrolled away cannot be drawn again
	area.SetWidth(s.width - 1)          // terminals differ on what writing to the last column does
}

func (s *screen) draw(area *textarea.Model) {
	s.fit(area)
	*area, _ = area.Update(nil) // which scrolls to the cursor
	frame, cursor := s.erase(), area.Cursor()
	rows := strings.Split(area.View(), "\n")
	for i, row := range rows {
		if rows[i] = strings.TrimRight(row, " "); i < cursor.Y {
			s.above = append(s.above, ansi.StringWidth(rows[i]))
		}
	}
	if rows[0] == strings.TrimSpace(prompt) {
		rows[0] = prompt
	}
	s.column = cursor.X
	put(frame + strings.Join(rows, "\r\n") + up(len(rows)-1-cursor.Y) + ansi.CursorHorizontalAbsolute(cursor.X+1))
}

// erase returns what removes the last frame, whose rows have wrapped if the window has narrowed since.
func (s *screen) erase() string {
	rows := s.column / s.width
	for _, width := range s.above {
		rows += max(1, (width+s.width-1)/s.width)
	}
	s.above, s.column = nil, 0
	// Erasing below from the top left corner would make tmux keep the frame in its history.
	return "\r" + up(rows) + ansi.EraseLineRight + " " + ansi.EraseScreenBelow + "\r"
}

// settle leaves text in place of the frame, wrapped by the terminal so that it can be copied.
func (s *screen) settle(text string) {
	put(s.erase() + prompt + strings.ReplaceAll(term.Visible(text), "\n", "\r\n"+continuation) + "\r\n")
}

func (s *screen) clear() {
	s.above, s.column = nil, 0
	put(ansi.CursorHomePosition + ansi.EraseEntireScreen)
}

func up(rows int) string {
	if rows <= 0 {
		return ""
	}
	return fmt.Sprintf("\x1b[%dA", rows)
}

// put ignores a failure, which the next read meets too.
func put(text string) { _, _ = io.WriteString(os.Stdout, text) }
