// Package page turns a stream of Markdown into rows.
//
// When a row becomes final depends on the text alone, and never on how that was
// cut into writes. What is not final yet is bounded, and is previewed by
// ending a copy of the page. So a Page is a value whose copy must not disturb
// it: its slices are appended to or replaced, and never changed in place.
package page

import (
	"bytes"
	"strings"

	"kumi/cmd/render/internal/blocks"
	"kumi/cmd/render/internal/code"
	"kumi/cmd/render/internal/inline"
	"kumi/cmd/render/internal/table"
	"kumi/lib/input"
	"kumi/lib/styled"
)

const (
	// maxPreview is the longest unfinished line that is previewed in its styles.
	maxPreview = 8 << 10
	// maxWhole is where a heading or a table's row is taken to end, since their spans take a hundred times its memory.
	maxWhole = 64 << 10
)

// Page is one document under way.
type Page struct {
	// Width may change at any time.
	Width  int
	Styler inline.Styler

	// line is what has not been taken of the line that is arriving.
	line []byte
	// midLine is set once a piece of it has been taken, and whole if none may be.
	midLine, whole, isCode bool
	previewing             bool

	state  blocks.State
	margin margin
	// gap is set if a blank row is due before the next block.
	gap, begun bool

	leaf  leaf
	prose prose
	table table.Table
	code  code.Block
	// blanks counts the blank lines that belong to indented code only if more of it follows.
	blanks int

	rows []styled.Row
}

// leaf is the kind of block that is open.
type leaf int

const (
	inNothing leaf = iota
	inProse
	inTable
	inCode
)

// Write adds text, which may end anywhere.
func (p *Page) Write(text string) {
	for part := range strings.Lines(text) {
		part, ends := strings.CutSuffix(part, "\n")
		p.line = append(p.line, part...)
		p.takePieces()
		for p.breakLongLine() {
			p.takePieces()
		}
		if ends {
			p.takeLine()
		}
	}
}

// End finishes the document.
func (p *Page) End() {
	if len(p.line) > 0 {
		p.takeLine()
	}
	p.closeBlocks(0)
}

// Take returns the rows that have become final since it was last called.
func (p *Page) Take() []styled.Row {
	rows := p.rows
	p.rows = nil
	return rows
}

// Preview returns the rows that would follow the final ones if the text ended here.
func (p *Page) Preview() []styled.Row {
	copied := *p
	copied.rows, copied.previewing = nil, true
	copied.line = input.WholeRunes(p.line)
	var tail []byte
	switch {
	case len(p.line) > maxPreview:
		tail, copied.line = copied.line[len(copied.line)-maxPreview/2:], nil
	case !p.midLine && len(bytes.Trim(p.line, " \t\r-=+*_~`#>|:")) == 0:
		copied.line = nil // these marks may yet turn out to be anything
	}
	copied.End()
	if tail != nil {
		copied.rows = append(copied.rows, styled.Row{{Text: styled.Safe("…" + string(bytes.ToValidUTF8(tail, nil)))}})
	}
	return copied.rows
}

// takePieces takes the start of a line of prose without waiting for its end.
func (p *Page) takePieces() {
	for !p.whole {
		size := inline.Cut(p.line)
		if size == 0 {
			return
		}
		piece := string(p.line[:size])
		if p.midLine {
			p.addProse(piece)
		} else {
			state, line := p.state.Next(piece)
			if p.whole = line.Kind != blocks.Paragraph || p.leaf == inTable || strings.Contains(piece, "|"); p.whole {
				p.isCode = line.Kind == blocks.Fenced || line.Kind == blocks.Indented || line.Kind == blocks.HTML
				return
			}
			p.state, p.midLine = state, true
			p.take(line)
		}
		p.line = p.line[size:]
	}
}

func (p *Page) breakLongLine() bool {
	if !p.whole || p.isCode || len(p.line) <= maxWhole {
		return false
	}
	size := inline.Cut(p.line[maxWhole:])
	if size == 0 {
		return false
	}
	rest := p.line[maxWhole+size:]
	p.line = p.line[:maxWhole+size]
	p.takeLine()
	p.line = rest
	return true
}

func (p *Page) takeLine() {
	text := strings.TrimSuffix(string(p.line), "\r")
	if p.midLine {
		p.addProse(text + "\n")
	} else {
		var line blocks.Line
		p.state, line = p.state.Next(text)
		p.take(line)
	}
	p.line, p.midLine, p.whole = nil, false, false
}
