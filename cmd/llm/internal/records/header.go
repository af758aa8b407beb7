package records

import (
	"slices"
	"strings"

	"kumi/lib/exit"
)

// mostTitleRows is how far down a header is looked for.
const mostTitleRows = 20

// reading is a row near the top, under the separator that suits it best.
type reading struct {
	separator string
	cells     []cell
	// before is the number of lines above it, and last that of its own last line.
	before, last int
	// afterGap is set if an empty row is above it.
	afterGap bool
}

func (r reading) names() (names []string) {
	for _, c := range r.cells {
		names = append(names, strings.TrimSpace(c.value))
	}
	return names
}

func (r reading) has(needs []string) bool {
	names := r.names()
	return !slices.ContainsFunc(needs, func(name string) bool { return matches(names, name) == nil })
}

// width does not count a cell that starts with a space, as after a comma in a sentence.
func (r reading) width() (count int) {
	for i, c := range r.cells {
		if !isBlank(c.value) && (i == 0 || c.raw[0] != ' ') {
			count++
		}
	}
	return count
}

func (r reading) rank(needs []string) []int {
	named := 0
	if len(needs) > 0 && r.has(needs) {
		named = 1
	}
	return []int{named, r.width(), len(r.cells)}
}

// read reads the next row that is not empty under each separator, of which the earlier wins a tie.
func (s *source) read(separators, needs []string) (best reading, err error) {
	for afterGap := false; ; afterGap = true {
		before := s.number
		best = reading{}
		for _, separator := range separators {
			s.number = before
			r := reading{separator: separator, before: before, afterGap: afterGap}
			if r.cells, err = s.row(separator); err != nil {
				continue
			}
			if r.last = s.number; allBlank(r.cells) {
				best = r
				break
			}
			if best.cells == nil || slices.Compare(r.rank(needs), best.rank(needs)) > 0 {
				best = r
			}
		}
		if best.cells == nil {
			return best, err
		}
		if s.number = best.last; !allBlank(best.cells) {
			return best, nil
		}
	}
}

func allBlank(cells []cell) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool { return !isBlank(c.value) })
}

// findHeader returns the first row that has the needed columns, or if none are
// named, the first row. It leaves the source just below that row.
func (s *source) findHeader(layout Layout) (header reading, err error) {
	needs := layout.Needs
	s.holding = true
	defer func() { s.holding, s.number = false, header.last }()
	separators := []string{noSeparator, "\t", ";", ",", "|"}
	first, err := s.next()
	if err != nil {
		return header, err
	}
	if named, found := strings.CutPrefix(strings.ToLower(strings.Trim(first, "\"\r\n")), "sep="); found && named != "" && strings.Trim(named, named[:1]) == "" {
		separators = []string{named[:1]}
	} else {
		s.number = 0
	}
	var rows []reading
	for len(rows) < mostTitleRows {
		row, err := s.read(separators, needs)
		if err != nil && len(rows) == 0 {
			return header, err
		}
		if err != nil { // if it is more than the end, the rows will meet it again
			break
		}
		// Below a row as wide, it is a value that happens to be spelled like the name.
		if len(needs) > 0 && row.has(needs) && (row.afterGap || !slices.ContainsFunc(rows, func(above reading) bool { return above.width() >= row.width() })) {
			return s.belowNamesake(row, separators, needs), nil
		}
		if rows = append(rows, row); len(needs) == 0 && len(rows) == 2 && !mayBeTitle(rows[0], row) {
			break
		}
	}
	// Only a named column can tell a title from a header, and a wrong guess leaves rows unanswered.
	top := rows[0]
	wider := slices.IndexFunc(rows, func(row reading) bool { return row.width() > top.width() })
	switch {
	case wider < 0 || !mayBeTitle(top, rows[1]):
	case len(top.cells) == 1 && !rows[1].afterGap: // it may as well head one column, whose values have commas
		if len(needs) == 0 {
			layout.Warn("line %d is taken for the header of a single column; if it is a title, name a column in the prompt, as {{name}}", top.before+1)
		}
	case len(needs) > 0: // its names are the likelier ones to offer
		return rows[wider], nil
	default:
		return header, exit.Errorf(exit.Usage, "line %d names fewer columns than line %d fills, so it may be a title; remove it, give each column a name, or name a column in the prompt, as {{name}}", top.before+1, rows[wider].before+1)
	}
	return top, nil
}

// belowNamesake passes over a title that is also the name of a column.
func (s *source) belowNamesake(row reading, separators, needs []string) reading {
	if row.width() == 1 {
		if next, err := s.read(separators, needs); err == nil && next.has(needs) && !allBlank(next.cells[1:]) {
			return next
		}
	}
	return row
}

// mayBeTitle reports whether a row is only its first cell, or stands apart from a wider one.
func mayBeTitle(row, next reading) bool {
	return allBlank(row.cells[1:]) || next.afterGap && next.width() > row.width()
}
