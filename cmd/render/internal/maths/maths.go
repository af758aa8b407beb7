// Package maths keeps TeX from being read as Markdown, which would take its
// backslashes for escapes, its * and _ for emphasis, and a line of = for an underline.
package maths

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxSpan bounds the search for a closing mark.
const maxSpan = 4096

var closers = map[string]string{`\(`: `\)`, `\[`: `\]`, "$$": "$$"}

// opener returns the mark of two bytes that source starts with, and what closes it, if anything does.
func opener(source []byte) (mark string, closer []byte) {
	mark = string(source[:min(2, len(source))])
	return mark, []byte(closers[mark])
}

// Span returns the size of the maths that source starts with. If that is 0,
// open says whether more text may yet make it maths.
func Span(source []byte) (size int, open bool) {
	source = source[:min(len(source), maxSpan)]
	mark, closer := opener(source)
	if len(closer) == 0 {
		return betweenDollars(source)
	}
	inside, _, closed := bytes.Cut(source[2:], closer)
	switch {
	case !closed:
		return 0, true
	case bytes.IndexByte(inside, '`') >= 0, mark == `\[` && !bytes.HasPrefix(inside, []byte(" ")) && !bytes.ContainsAny(inside, "\\^_=+*<>{(\n"):
		return 0, false // \[1\] is how Markdown escapes brackets
	}
	return len(inside) + 4, false
}

// betweenDollars tells $x$ from $5 and $10, and from $HOME/$USER, by what stands beside the second dollar.
func betweenDollars(source []byte) (size int, open bool) {
	if len(source) < 2 || source[0] != '$' || util.IsSpace(source[1]) {
		return 0, false
	}
	for i := 1; i < len(source); i++ {
		switch source[i] {
		case '\\':
			i++
		case '\n', '`':
			return 0, false
		case '$':
			if util.IsSpace(source[i-1]) || i+1 < len(source) && util.IsAlphaNumeric(source[i+1]) {
				return 0, false
			}
			return i + 1, false
		}
	}
	return 0, true
}

// Inline parses maths within a paragraph, as a raw string with its marks.
type Inline struct{}

// Trigger is part of parser.InlineParser.
func (Inline) Trigger() []byte { return []byte(`$\`) }

// Parse is part of parser.InlineParser.
func (Inline) Parse(parent ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	_, at := reader.Position()
	source := reader.Source()[at.Start:parent.Lines().At(parent.Lines().Len()-1).Stop]
	size, _ := Span(source)
	if size == 0 {
		return nil
	}
	end := at.Start + size
	for ; at.Stop < end; _, at = reader.Position() {
		reader.AdvanceLine()
	}
	reader.Advance(end - at.Start)
	node := ast.NewString(source[:size])
	node.SetRaw(true)
	return node
}

// Block is maths that starts a line and goes on over others, with its marks.
type Block struct {
	ast.CodeBlock
	// Opener is its first mark, until the last has come.
	Opener string
}

// Display parses a Block. A blank line ends one, as it does in TeX, so a stray mark does little harm.
type Display struct{}

// Trigger is part of parser.BlockParser.
func (Display) Trigger() []byte { return []byte(`$\`) }

// Open is part of parser.BlockParser.
func (Display) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	line = bytes.TrimSpace(line)
	mark, closer := opener(line)
	if mark != "$$" && mark != `\[` || bytes.Contains(line[2:], closer) || mark == `\[` && len(line) > 2 && line[2] != ' ' && line[2] != '\\' {
		return nil, parser.NoChildren
	}
	block := &Block{Opener: mark}
	block.take(reader)
	return block, parser.NoChildren
}

// Continue is part of parser.BlockParser.
func (Display) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	block := node.(*Block)
	line, _ := reader.PeekLine()
	if block.Opener == "" || util.IsBlank(line) || bytes.HasPrefix(bytes.TrimSpace(line), []byte("```")) {
		return parser.Close
	}
	if bytes.Contains(line, []byte(closers[block.Opener])) {
		block.Opener = ""
	}
	block.take(reader)
	return parser.Continue | parser.NoChildren
}

func (b *Block) take(reader text.Reader) {
	_, segment := reader.PeekLine()
	b.Lines().Append(segment)
	reader.AdvanceToEOL()
}

// Close is part of parser.BlockParser.
func (Display) Close(ast.Node, text.Reader, parser.Context) {}

// CanInterruptParagraph is part of parser.BlockParser.
func (Display) CanInterruptParagraph() bool { return true }

// CanAcceptIndentedLine is part of parser.BlockParser.
func (Display) CanAcceptIndentedLine() bool { return false }
