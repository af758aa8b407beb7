package blocks

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"kumi/cmd/render/internal/maths"
)

// maxDepth bounds the work for a line. Deeper marks are text. A list and its item count as two.
const maxDepth = 32

var blockParser = func() parser.Parser {
	var parsers []util.PrioritizedValue
	for priority, each := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), shallow{parser.NewListParser()}, parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
		shallow{parser.NewBlockquoteParser()}, verbatim{parser.NewHTMLBlockParser()}, maths.Display{}, parser.NewParagraphParser(),
	} {
		parsers = append(parsers, util.Prioritized(noting{each}, priority))
	}
	return parser.NewParser(parser.WithBlockParsers(parsers...))
}()

// parseLine calls look with the blocks that are open before and after the line,
// unless it is a blank one that finds none open.
func parseLine(prelude, line string, look func(before, after []ast.Node, source []byte)) {
	source, context := []byte(prelude+line+"\n"), parser.NewContext()
	open := func() (nodes []ast.Node) {
		for _, block := range context.OpenedBlocks() {
			nodes = append(nodes, block.Node)
		}
		return nodes
	}
	var before []ast.Node
	left := strings.Count(prelude, "\n")
	blockParser.Parse(watched{text.NewReader(source), func() {
		switch left--; left {
		case 0:
			before = open()
		case -1:
			look(before, open(), source)
		}
	}}, parser.WithContext(context))
}

// watched tells when the parser is done with a line.
type watched struct {
	text.Reader
	lineDone func()
}

func (w watched) AdvanceLine() {
	w.lineDone()
	w.Reader.AdvanceLine()
}

// noting keeps with a block the line that opened it, whose marks goldmark drops.
type noting struct{ parser.BlockParser }

func (n noting) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	node, state := n.BlockParser.Open(parent, reader, context)
	if node != nil {
		node.SetAttributeString("line", line)
	}
	return node, state
}

func firstLine(node ast.Node) string {
	line, _ := node.AttributeString("line")
	return string(line.([]byte))
}

// verbatim opens only the HTML blocks that hold code. Models put Markdown in
// the others, such as <details> and <answer>, with no blank line before it.
type verbatim struct{ parser.BlockParser }

var (
	verbatimStart = regexp.MustCompile(`(?i)^\s*<(script|style|pre|textarea)[\s>]`)
	verbatimEnd   = regexp.MustCompile(`(?i)</(script|style|pre|textarea)>`)
)

func (v verbatim) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !verbatimStart.Match(line) {
		return nil, parser.NoChildren
	}
	return v.BlockParser.Open(parent, reader, context)
}

// shallow opens no container past maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth > maxDepth && parent.Kind() != ast.KindList {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, context)
}
