// Package markdown writes a document's blocks, so that all formats come out alike.
package markdown

import (
	"io"
	"strings"

	"kumi/lib/fence"
	"kumi/lib/input"
)

const (
	bufferSize = 64 << 10
	// maxPadding keeps one very wide row from filling all others with empty cells, which Markdown does not need.
	maxPadding = 256
)

// Writer puts a blank line between blocks. A failed write shows in Flush.
type Writer struct {
	// NoText and NoTables are what --extract leaves out.
	NoText, NoTables bool

	out io.Writer
	// buffer is passed on between characters only, since a terminal's guard cannot judge half of one.
	buffer []byte
	err    error
	// leftOut says that NoText or NoTables has dropped something.
	leftOut bool
	// marks wait for a block, so that a document with no content prints nothing.
	marks            []string
	hasBlock, inRows bool
	columns          int
}

// NewWriter returns one that writes to out.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// Mark says where the next blocks are, as in "page 3".
func (w *Writer) Mark(place string) { w.marks = append(w.marks, "<!-- "+place+" -->") }

// Label is a heading that says where the next blocks are, such as a sheet's name, and so is kept with tables too. Its text is Markdown.
func (w *Writer) Label(text string) { w.marks = append(w.marks, "## "+OneLine(text)) }

// Heading writes one of a level from 1 to 6. Its text is Markdown.
func (w *Writer) Heading(level int, text string) {
	if text = OneLine(text); text != "" {
		w.Block(strings.Repeat("#", min(max(level, 1), 6)) + " " + text)
	}
}

// Block writes Markdown that is no table: a paragraph, a whole list, fenced code.
func (w *Writer) Block(text string) {
	if strings.TrimSpace(text) != "" {
		w.block(strings.Trim(text, "\n"))
	}
}

func (w *Writer) block(pieces ...string) {
	if w.NoText {
		w.leftOut = true
		return
	}
	w.begin()
	w.write(append(pieces, "\n")...)
}

// Code writes text as it is, in a fence that names its language, if any.
func (w *Writer) Code(language, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	opening, rest, _ := strings.Cut(fence.Around(strings.Trim(text, "\n")), "\n")
	w.block(opening, language, "\n", rest)
}

// Table writes one whose first row is its head. Its cells are Markdown.
func (w *Writer) Table(rows [][]string) {
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	w.StartTable(columns)
	for _, row := range rows {
		w.Row(row)
	}
}

// StartTable begins a table that is too large to hold. No row may be wider than columns.
func (w *Writer) StartTable(columns int) { w.columns, w.inRows = columns, false }

// Row writes the next row of that table.
func (w *Writer) Row(cells []string) {
	if w.NoTables || w.columns == 0 {
		w.leftOut = w.leftOut || w.columns > 0
		return
	}
	isHead := !w.inRows
	if isHead {
		w.begin()
	}
	for _, cell := range cells {
		w.write("| ", Cell(cell), " ")
	}
	if missing := w.columns - len(cells); isHead || missing <= maxPadding {
		w.write(strings.Repeat("|  ", missing))
	}
	w.write("|\n")
	if w.inRows = true; isHead {
		w.write(strings.Repeat("| --- ", w.columns), "|\n")
	}
}

// HasContent reports whether a block has been written.
func (w *Writer) HasContent() bool { return w.hasBlock }

// HasLeftOut reports whether NoText or NoTables has dropped a block.
func (w *Writer) HasLeftOut() bool { return w.leftOut }

// Flush ends the output.
func (w *Writer) Flush() error {
	if w.hasBlock {
		for _, mark := range w.marks {
			w.write("\n", mark, "\n")
		}
	}
	w.marks = nil
	w.pass()
	return w.err
}

func (w *Writer) pass() {
	if w.err == nil && len(w.buffer) > 0 {
		_, w.err = w.out.Write(w.buffer)
	}
	w.buffer = w.buffer[:0]
}

func (w *Writer) begin() {
	if w.hasBlock {
		w.write("\n")
	}
	for _, mark := range w.marks {
		w.write(mark, "\n\n")
	}
	w.marks, w.hasBlock = w.marks[:0], true
}

func (w *Writer) write(pieces ...string) {
	for _, piece := range pieces {
		for len(piece) > bufferSize {
			w.buffer = append(w.buffer, piece[:bufferSize]...)
			whole := input.WholeRunes(w.buffer)
			piece, w.buffer = piece[bufferSize-len(w.buffer)+len(whole):], whole
			w.pass()
		}
		w.buffer = append(w.buffer, piece...)
	}
	if len(w.buffer) >= bufferSize {
		w.pass()
	}
}

// Cell returns text so that it stays within one cell.
func Cell(text string) string {
	if text = strings.TrimSpace(text); !strings.ContainsAny(text, "|\r\n") {
		return text
	}
	return cellEscapes.Replace(text)
}

var cellEscapes = strings.NewReplacer("|", `\|`, "\r\n", "<br>", "\n", "<br>", "\r", "<br>")
