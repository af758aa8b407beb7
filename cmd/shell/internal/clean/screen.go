package clean

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const (
	// maxWidth bounds memory: a longer line is passed on in pieces.
	maxWidth = 16 << 10
	// maxJump bounds the spaces that one sequence can add.
	maxJump = 500
)

type row struct {
	cells []rune
	// redrawn rows lose the spaces at their end, which only covered older text.
	redrawn bool
}

// screen is the text that can still change: finished lines, then the rows from
// the highest that the cursor has gone back to. There is at most Height of those.
type screen struct {
	emit             func([]byte)
	patient, holding bool
	finished         []byte
	rows             []row
	row, column      int
	savedColumn      int
	// addressed is set once a program has named a row: rows[0] is then the top one.
	addressed bool
}

func (s *screen) atFreshLine() bool {
	return !s.addressed && s.column == 0 && (len(s.rows) == 0 || len(s.rows) == 1 && len(s.rows[0].cells) == 0 && !s.rows[0].redrawn)
}

func (s *screen) current() *row {
	for len(s.rows) <= s.row {
		s.rows = append(s.rows, row{})
	}
	return &s.rows[s.row]
}

func (s *screen) put(r rune) {
	if s.column >= maxWidth {
		s.flush()
	}
	line := s.current()
	for len(line.cells) < s.column {
		line.cells = append(line.cells, ' ')
	}
	if s.column < len(line.cells) {
		line.cells[s.column], line.redrawn = r, true
	} else {
		line.cells = append(line.cells, r)
	}
	s.column++
}

func (s *screen) newline() {
	s.current()
	s.column = 0
	if len(s.rows) == 1 && !s.addressed {
		s.finished = append(s.rows[0].appendTo(s.finished), '\n')
		s.rows[0] = row{cells: s.rows[0].cells[:0]}
		return
	}
	if s.row++; s.row == Height {
		s.finished = append(s.rows[0].appendTo(s.finished), '\n')
		s.rows = slices.Delete(s.rows, 0, 1)
		s.row--
	}
	s.current()
}

func (s *screen) moveToColumn(column int) {
	s.column = max(0, min(column, len(s.current().cells)+maxJump))
}

func (s *screen) down(count int) {
	s.row = min(s.row+count, Height-1)
	s.current()
}

func (s *screen) up(count int) {
	s.hold()
	s.current()
	for s.row < count && !s.addressed && len(s.rows) < Height && len(s.finished) > 0 {
		start := lastLines(s.finished, 1)
		s.rows = slices.Insert(s.rows, 0, row{cells: bytes.Runes(s.finished[start : len(s.finished)-1])})
		s.finished = s.finished[:start]
		s.row++
	}
	s.row = max(0, s.row-count)
}

// moveToRow starts a page below the text so far, which a real terminal would lose.
func (s *screen) moveToRow(target int) {
	if !s.addressed {
		s.finishRows()
		if len(s.finished) > 0 && s.finished[len(s.finished)-1] != '\n' {
			s.finished = append(s.finished, '\n')
		}
		s.addressed = true
	}
	s.row = 0
	s.down(target)
}

func (s *screen) eraseInRow(mode int) {
	line := s.current()
	before := line.cells[:min(s.column, len(line.cells))]
	switch mode {
	case 0:
		line.cells = before
	case 1:
		for i := range line.cells[:min(s.column+1, len(line.cells))] {
			line.cells[i] = ' '
		}
		line.redrawn = true
	default:
		line.cells = line.cells[:0]
	}
}

func (s *screen) eraseRows(mode int) {
	switch {
	case mode == 0:
		s.eraseInRow(0)
		clear(s.rows[s.row+1:])
	case mode == 2 && s.addressed:
		clear(s.rows)
	}
}

func (s *screen) hold() {
	if !s.holding {
		s.release()
		s.holding = true
	}
}

// release passes on the lines that can no longer change.
func (s *screen) release() {
	end := len(s.finished)
	if s.holding {
		end = lastLines(s.finished, Height)
	}
	s.pass(end)
}

func (s *screen) flush() {
	s.finishRows()
	s.pass(len(s.finished))
	s.holding, s.addressed = s.patient, false
}

func (s *screen) pass(end int) {
	if end > 0 {
		s.emit(s.finished[:end])
		s.finished = s.finished[:copy(s.finished, s.finished[end:])]
	}
}

// finishRows leaves out the empty rows below the cursor, and the blank margins of a page.
func (s *screen) finishRows() {
	last := len(s.rows) - 1
	for last > s.row && len(s.rows[last].cells) == 0 {
		last--
	}
	start := len(s.finished)
	for i, line := range s.rows[:last+1] {
		line.redrawn = line.redrawn || s.addressed
		if s.finished = line.appendTo(s.finished); i < last {
			s.finished = append(s.finished, '\n')
		}
	}
	if s.addressed {
		page := bytes.Trim(s.finished[start:], "\n")
		if s.finished = append(s.finished[:start], page...); len(page) > 0 {
			s.finished = append(s.finished, '\n')
		}
	}
	if len(s.rows) > 0 {
		s.rows = append(s.rows[:0], row{cells: s.rows[0].cells[:0]})
	}
	s.row, s.column = 0, 0
}

func (r row) appendTo(text []byte) []byte {
	cells := r.cells
	for r.redrawn && len(cells) > 0 && cells[len(cells)-1] == ' ' {
		cells = cells[:len(cells)-1]
	}
	for _, cell := range cells {
		text = utf8.AppendRune(text, cell)
	}
	return text
}

// lastLines returns where the last count of whole lines start.
func lastLines(lines []byte, count int) int {
	start := len(lines)
	for ; count > 0 && start > 0; count-- {
		start = bytes.LastIndexByte(lines[:start-1], '\n') + 1
	}
	return start
}
