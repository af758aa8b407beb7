package page

import (
	"cmp"
	"strings"

	"kumi/cmd/render/internal/inline"
	"kumi/lib/styled"
)

const (
	// maxHeld is how far a mark's other half is waited for. After that it is plain text.
	maxHeld = 1500
	// maxHeader is the longest line that may head a table.
	maxHeader = 8 << 10
)

// prose is the part of a paragraph that is not final.
type prose struct {
	// held is Markdown whose styles may yet change, and lastLine its end if that is a whole line.
	held, lastLine string
	// tryAt is the size at which held is next looked at.
	tryAt int
	// row is styled, and has room left.
	row   styled.Row
	shown bool
}

// addLine adds the text of a line, or of its first piece.
func (p *Page) addLine(text string) {
	if p.midLine {
		p.addProse(text)
		return
	}
	if len(text) <= maxHeader {
		p.addProse(text + "\n")
		p.prose.lastLine = text + "\n"
		return
	}
	for text += "\n"; text != ""; {
		size := cmp.Or(inline.Cut(text), len(text))
		p.addProse(text[:size])
		text = text[size:]
	}
}

// addProse first lets go of what is held, unless a mark in it is still open.
func (p *Page) addProse(text string) {
	if held := p.prose.held; len(held) >= max(p.prose.tryAt, inline.MinPiece) {
		p.prose.tryAt = min(len(held)*3/2, maxHeld)
		if spans, open := p.Styler.Piece(held, 0); len(open) == 0 || len(held) >= maxHeld {
			p.wrap(spans)
			p.prose.held, p.prose.tryAt = "", 0
		}
	}
	p.prose.held, p.prose.lastLine = p.prose.held+text, ""
}

func (p *Page) wrap(spans styled.Row) {
	rows, rest := p.wrapper().Wrap(p.prose.row, spans)
	p.emit(rows...)
	p.prose.row, p.prose.shown = rest, p.prose.shown || len(rows) > 0
}

// endProse reports whether the paragraph had any rows.
func (p *Page) endProse(style styled.Style) bool {
	held := strings.TrimRight(p.prose.held, " \t\n")
	if p.previewing {
		held = p.Styler.Finish(held)
	}
	spans, _ := p.Styler.Piece(held, style)
	p.wrap(spans)
	if row := p.prose.row.Trimmed(); len(row) > 0 {
		p.wrap(styled.Row{{Text: "\n"}})
	}
	shown := p.prose.shown
	p.prose = prose{}
	return shown
}
