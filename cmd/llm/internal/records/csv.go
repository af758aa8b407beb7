package records

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"kumi/lib/exit"
)

type csv struct {
	source *source
	layout Layout
	// names are the input's columns, and added the answer's. With inPlace, the input has those too.
	names, added []string
	inPlace      bool
	// reads is the input's separator, and writes the output's: they differ for a single column.
	reads, writes string
	ending        string
	head          []byte
	// spaced is set if a space follows each separator.
	spaced bool
}

func openCSV(source *source, layout Layout) (Table, error) {
	header, err := source.findHeader(layout)
	if err != nil {
		return nil, err
	}
	c := &csv{source: source, layout: layout, names: header.names(), reads: header.separator, writes: strings.Replace(header.separator, noSeparator, ",", 1)}
	if !utf8.ValidString(strings.Join(c.names, "")) {
		return nil, exit.Errorf(exit.Usage, "line %d: %w", header.before+1, errNotUTF8)
	}
	for _, name := range layout.Needs {
		if found := matches(c.names, name); found == nil {
			return nil, noSuchField(name, "column", c.names)
		} else if len(found) > 1 {
			return nil, exit.Errorf(exit.Usage, "line %d: columns %d and %d are both called %s; rename one", header.before+1, found[0]+1, found[1]+1, name)
		}
	}
	above := strings.Join(source.held[:header.before], "")
	if title := strings.Trim(above, "\",;|\t\r\n "); title != "" && !strings.EqualFold(title, "sep=") {
		layout.Warn("line %d is taken for the header, and what is above it is copied", header.before+1)
	}
	c.spaced = len(header.cells) > 1 && !slices.ContainsFunc(header.cells[1:], func(c cell) bool { return !strings.HasPrefix(c.raw, " ") })
	last := source.held[header.last-1]
	c.ending = cmp.Or(last[len(withoutEnding(last)):], "\n")
	if c.added = layout.own(c.names); c.added == nil {
		c.added = layout.choose(c.names)
	} else {
		c.names, c.inPlace = c.names[:len(c.names)-len(c.added)], true
	}
	c.head = c.appendRow([]byte(above), header.cells[:len(c.names)], written(c.added))
	return c, nil
}

func (c *csv) Head() []byte                { return c.head }
func (c *csv) Added() []string             { return c.added }
func (c *csv) Encoding() encoding.Encoding { return c.source.marked }

func (c *csv) Next() (*Record, error) {
	record := &Record{Line: c.source.number + 1, names: c.names, values: make([]string, len(c.names))}
	cells, err := c.source.row(c.reads)
	if err != nil {
		return nil, err
	}
	for i, cell := range cells {
		if !utf8.ValidString(cell.raw) { // an encoding is the whole file's, so this is no fault of one row
			return nil, exit.Errorf(exit.Usage, "line %d: %w", record.Line, errNotUTF8)
		}
		if c.spaced && cell.value == cell.raw {
			cell.value = strings.TrimPrefix(cell.value, " ")
		}
		if i < len(c.names) {
			record.values[i] = cell.value
		}
	}
	if c.inPlace && len(cells) > len(c.names) {
		record.ownCells = make([]cell, len(c.added))
		cells = slices.Delete(cells, len(c.names), len(c.names)+copy(record.ownCells, cells[len(c.names):]))
		record.Answered = !allBlank(record.ownCells[:len(c.added)-1])
	}
	if len(cells) > len(c.names) && allBlank(cells[len(c.names):]) {
		cells = cells[:len(c.names)]
	}
	if record.cells, record.Blank = cells, allBlank(cells); len(cells) > len(c.names) {
		record.Fault = fmt.Errorf("it has %d cells, and the header has %d; put quotes around a cell that holds %q", len(cells), len(c.names), c.reads)
	}
	if c.source.number > record.Line {
		c.doubtQuote(record)
	}
	return record, nil
}

// doubtQuote is for an open quote that a later stray one happens to close, which is valid CSV.
func (c *csv) doubtQuote(record *Record) {
	var row []string
	for _, cell := range record.cells {
		row = append(row, cell.raw)
	}
	lines := strings.Split(strings.Join(row, c.reads), "\n")
	isNoRow := func(line string) bool { return strings.Count(line, c.reads) != len(c.names)-1 }
	if len(c.names) > 1 && len(lines) > 1 && !slices.ContainsFunc(lines, isNoRow) {
		c.layout.Warn("lines %d to %d are one row, as a quote spans them, though each looks like a row; check that the quote is meant", record.Line, c.source.number)
	}
}

func (c *csv) Append(out []byte, record *Record, answer string, failure error) []byte {
	if len(record.cells) == 1 && record.cells[0].raw == "" && record.ownCells == nil {
		return append(out, c.ending...)
	}
	var added []string
	if record.Answered {
		for _, cell := range record.ownCells {
			added = append(added, cell.raw)
		}
		return c.appendRow(out, record.cells, added)
	}
	for _, value := range c.layout.values(answer, failure) {
		added = append(added, textOf(value))
	}
	return c.appendRow(out, record.cells, written(added))
}

func written(values []string) (cells []string) {
	for _, value := range values {
		cells = append(cells, quote(defuse(value)))
	}
	return cells
}

// appendRow keeps what is added under its header: a short row is filled up, and the surplus of a long one comes last.
func (c *csv) appendRow(out []byte, cells []cell, added []string) []byte {
	row := make([]string, max(len(c.names), len(cells)))
	for i, cell := range cells {
		if row[i] = cell.raw; c.reads == noSeparator && cell.raw == cell.value && strings.Contains(cell.raw, c.writes) {
			row[i] = quote(cell.value)
		}
	}
	return append(append(out, strings.Join(slices.Insert(row, len(c.names), added...), c.writes)...), c.ending...)
}
