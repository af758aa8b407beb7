// Package table lays out GitHub's tables.
//
// It splits the rows itself: goldmark needs a table whole, and drops the cells
// of a row that has too many.
package table

import (
	"regexp"
	"slices"
	"strings"

	"kumi/cmd/render/internal/inline"
	"kumi/lib/styled"
)

// A long table is laid out in batches, and a later one may widen its columns.
const (
	batchRows  = 200
	batchBytes = 64 << 10
)

// Table is a table under way. A copy of it goes on by itself.
type Table struct {
	styler  inline.Styler
	columns []column
	held    [][]styled.Row
	size    int
	begun   bool
}

type column struct {
	title       styled.Row
	left, right bool
	// widest and longestWord are of all the cells so far.
	widest, longestWord int
}

var delimiter = regexp.MustCompile(`^:?-+:?$`)

// Start returns the table that two lines begin, if they do.
func Start(header, delimiters string, styler inline.Styler) (table Table, ok bool) {
	if strings.Trim(delimiters, " \t|:-") != "" || !strings.ContainsAny(delimiters, "|:") {
		return Table{}, false
	}
	titles, marks := split(header, -1), split(delimiters, -1)
	if len(titles) != len(marks) {
		return Table{}, false
	}
	for i, mark := range marks {
		if !delimiter.MatchString(mark) {
			return Table{}, false
		}
		each := column{title: styler.Style(titles[i], styled.Bold), left: mark[0] == ':', right: mark[len(mark)-1] == ':'}
		each.measure(each.title)
		table.columns = append(table.columns, each)
	}
	table.styler = styler
	return table, true
}

// split returns at most limit cells, the last of which takes all that is left.
func split(line string, limit int) (cells []string) {
	line = strings.TrimPrefix(strings.Trim(line, " \t"), "|")
	if !strings.HasSuffix(line, `\|`) {
		line = strings.TrimSuffix(line, "|")
	}
	start := 0
	for i := range len(line) + 1 {
		if i == len(line) || line[i] == '|' && (i == 0 || line[i-1] != '\\') && len(cells)+1 != limit {
			cells, start = append(cells, strings.ReplaceAll(strings.Trim(line[start:i], " \t"), `\|`, "|")), i+1
		}
	}
	return cells
}

func (c *column) measure(cell styled.Row) {
	line := 0
	for word := range styled.Words(cell, 0) {
		if line += word.Width(); word[0].Text == "\n" {
			line = 0
		}
		c.widest, c.longestWord = max(c.widest, line, 1), max(c.longestWord, word.Width(), 1)
	}
}

// Add takes a row, and reports whether it is time to Flush.
func (t *Table) Add(line string) (full bool) {
	var cells []styled.Row
	for _, cell := range split(line, len(t.columns)) {
		cells = append(cells, t.styler.Style(cell, 0))
	}
	t.held, t.size = append(t.held, cells), t.size+len(line)
	return len(t.held) >= batchRows || t.size >= batchBytes
}

// Flush lays out the rows that are held.
func (t *Table) Flush(width int) (rows []styled.Row) {
	t.columns = slices.Clone(t.columns)
	for _, cells := range t.held {
		for i, cell := range cells {
			t.columns[i].measure(cell)
		}
	}
	if widths := t.fit(width); widths != nil {
		rows = t.grid(widths)
	} else {
		rows = t.records(width)
	}
	t.held, t.size, t.begun = nil, 0, true
	return rows
}
