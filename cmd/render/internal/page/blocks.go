package page

import (
	"strings"

	"kumi/cmd/render/internal/blocks"
	"kumi/cmd/render/internal/code"
	"kumi/cmd/render/internal/table"
	"kumi/lib/styled"
)

// codeRule is short, so that it seldom wraps when the terminal is made narrower.
const codeRule = 40

// take adds a line to the open block, or starts another with it.
func (p *Page) take(line blocks.Line) {
	switch {
	case line.Kind == blocks.Underline && p.leaf == inProse:
		p.endProse(headingStyle(line.Level))
		p.leaf, p.gap = inNothing, true
		p.underline(line)
	case line.Continues && p.leaf == inProse:
		p.continueProse(line.Text)
	case line.Continues && p.leaf == inTable:
		if p.table.Add(line.Text) {
			p.emit(p.table.Flush(p.room())...)
		}
	case line.Continues && p.leaf == inCode:
		p.addCode(line)
	default:
		p.closeBlocks(line.Kept)
		p.open(line)
	}
}

func (p *Page) open(line blocks.Line) {
	if line.Kind == blocks.Blank && len(line.Opened) == 0 {
		p.gap = true
		return
	}
	if p.begun && (p.gap || line.Kind != blocks.Paragraph && len(line.Opened) == 0) && !p.margin.waiting() {
		p.emit(nil)
	}
	p.gap, p.begun = false, true
	p.margin.open(line.Opened)
	switch line.Kind {
	case blocks.Paragraph, blocks.Maths:
		p.leaf = inProse
		p.addLine(p.margin.takeCheckbox(strings.TrimLeft(line.Text, " \t")))
	case blocks.Heading:
		p.heading(line)
	case blocks.Rule, blocks.Underline: // after a table, there is nothing to underline
		p.emit(styled.Row{styled.Line(p.room())})
		p.gap = true
	case blocks.Fenced:
		p.openCode(line.Text)
	case blocks.Indented:
		p.openCode("")
		p.addCode(line)
	case blocks.HTML:
		p.openCode("html")
		p.addCode(line)
	}
}

// closeBlocks closes the leaf, and all containers but the first kept.
func (p *Page) closeBlocks(kept int) {
	switch p.leaf {
	case inProse:
		p.endProse(0)
	case inTable:
		p.emit(p.table.Flush(p.room())...)
		p.gap = true
	case inCode:
		p.rows = append(append(p.rows, p.code.Flush()...), styled.Row{styled.Line(min(p.Width, codeRule))})
		p.gap, p.blanks = true, 0
	}
	p.leaf = inNothing
	if kept < len(p.margin.levels) && p.margin.waiting() {
		p.emit(nil) // an empty item
	}
	p.margin.close(kept)
}

func headingStyle(level int) styled.Style {
	switch level {
	case 1:
		return styled.Bold | styled.Magenta | styled.Underline
	case 2:
		return styled.Bold | styled.Magenta
	case 3:
		return styled.Bold | styled.Blue
	}
	return styled.Bold
}

func (p *Page) heading(line blocks.Line) {
	var marks styled.Row
	if p.Styler.Marks || line.Text == "" {
		marks = styled.Row{{Text: strings.Repeat("#", line.Level) + " "}}
	}
	p.emit(p.wrapper().All(append(marks, p.Styler.Style(line.Text, headingStyle(line.Level))...))...)
	p.gap = true
}

// underline keeps the marks under a heading, where no style shows it to be one.
func (p *Page) underline(line blocks.Line) {
	if p.Styler.Marks {
		p.emit(p.wrapper().All(styled.Row{{Text: strings.TrimSpace(line.Text)}})...)
	}
}

func (p *Page) continueProse(text string) {
	header := p.prose.lastLine
	if header != "" && !p.midLine {
		if started, ok := table.Start(strings.TrimSuffix(header, "\n"), text, p.Styler); ok {
			p.prose.held = strings.TrimSuffix(p.prose.held, header)
			if p.endProse(0) {
				p.emit(nil)
			}
			p.leaf, p.table = inTable, started
			return
		}
	}
	p.addLine(text)
}

// openCode starts code at the left edge, also inside a list or a quote. With no
// margin, no wrapping and its own tabs, it is copied as it was written.
func (p *Page) openCode(info string) {
	if p.margin.waiting() {
		p.emit(nil)
	}
	title := styled.Row{styled.Line(2)}
	if info != "" {
		title = append(title, styled.Span{Text: " " + styled.Safe(info) + " ", Style: styled.Dim})
	}
	p.rows = append(p.rows, append(title, styled.Line(min(p.Width, codeRule)-title.Width())))
	if p.leaf, p.code = inCode, (code.Block{}); !p.Styler.Marks {
		p.code = code.Start(info)
	}
}

func (p *Page) addCode(line blocks.Line) {
	if line.Kind == blocks.Indented && strings.TrimSpace(line.Text) == "" {
		p.blanks++
		return
	}
	p.rows = append(p.rows, make([]styled.Row, p.blanks)...)
	p.rows, p.blanks = append(p.rows, p.code.Add(line.Text)...), 0
}
