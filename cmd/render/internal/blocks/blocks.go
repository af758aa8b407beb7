// Package blocks says what each line of Markdown is, as soon as it has arrived.
//
// goldmark parses only whole documents, and parsing a growing one again and
// again takes quadratic time. But all that CommonMark carries from line to line
// is which blocks are open. So each line is parsed behind a short prelude that
// opens those blocks again.
package blocks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"kumi/cmd/render/internal/maths"
)

// Kind is what a line holds, inside its containers.
type Kind int

// The kinds of line. The end of a fence is Blank, and the rows of a table are Paragraph.
const (
	Blank Kind = iota
	Paragraph
	Heading
	Underline
	Rule
	Fenced
	Indented
	HTML
	// Maths is a line of a paragraph in which no mark starts a block.
	Maths
)

// Line is one line, taken apart.
type Line struct {
	// Kept is how many of the containers before it are still open, and Opened are those that it adds.
	Kept   int
	Opened []Container
	Kind   Kind
	// Continues is set if the line belongs to the same paragraph or code as the one before.
	Continues bool
	// Text is the content without its newline. For the start of a fence it is the info string.
	Text string
	// Level is that of a heading or its underline.
	Level int
}

// Container is a quote or an item of a list.
type Container struct {
	Quote bool
	// Number is as written, and empty for a bullet.
	Number string
	// Follows is set for an item that is not the first of its list.
	Follows bool
	// opener starts such a container, and indent continues it.
	opener, indent string
}

// State is what is open between two lines. Its zero value is the start of a document.
type State struct {
	containers []Container
	// leaf is a line that opens the paragraph or code that is open.
	leaf string
}

// filler is a block that no line continues.
const filler = "#"

// paragraph is a line that opens one.
const paragraph = "x"

// maxFence bounds the prelude. A longer fence is closed by one of this length.
const maxFence = 200

func (s State) prelude() string {
	var prelude, indent strings.Builder
	add := func(opener string) {
		// After a list's marker, spaces would count as part of that.
		if strings.HasPrefix(opener, " ") && prelude.Len() > 0 {
			prelude.WriteString(filler + "\n" + indent.String())
		}
		prelude.WriteString(opener)
	}
	for _, container := range s.containers {
		add(container.opener)
		indent.WriteString(container.indent)
	}
	if s.leaf == "" {
		add(filler)
	}
	add(s.leaf)
	return prelude.String() + "\n"
}

// Next takes a line without its newline, and returns the state after it.
func (s State) Next(markdown string) (next State, line Line) {
	parseLine(s.prelude(), markdown, func(before, after []ast.Node, source []byte) {
		var leaf ast.Node
		for i, node := range after {
			old := i < len(before) && before[i] == node
			switch node.Kind() {
			case ast.KindList:
			case ast.KindBlockquote, ast.KindListItem:
				if old {
					line.Kept++
				} else {
					line.Opened = append(line.Opened, containerOf(node))
				}
			default:
				leaf, line.Continues = node, old
			}
		}
		if html, ok := before[len(before)-1].(*ast.HTMLBlock); ok && html.HasClosure() {
			line.Kind, line.Continues, line.Text = HTML, true, content(html.ClosureLine, source)
		} else if leaf != nil {
			next.leaf = line.describe(leaf, source)
		}
		if line.Kind == Maths && s.leaf == paragraph && line.Kept == len(s.containers) && len(line.Opened) == 0 {
			line.Continues = true // its mark may close maths that began within a line
		}
	})
	next.containers = append(slices.Clip(s.containers[:line.Kept]), line.Opened...)
	return next, line
}

func containerOf(node ast.Node) Container {
	item, isItem := node.(*ast.ListItem)
	if !isItem {
		return Container{Quote: true, opener: "> ", indent: "> "}
	}
	list := item.Parent().(*ast.List)
	container := Container{Follows: item.PreviousSibling() != nil, indent: strings.Repeat(" ", item.Offset)}
	marker := string(list.Marker)
	if list.IsOrdered() {
		container.Number, _, _ = strings.Cut(strings.TrimSpace(firstLine(item)), marker)
		marker = strings.Repeat("1", min(item.Offset-2, 9)) + marker
	}
	// Only the column of the content matters, and at most four spaces may lead to it.
	marker += container.indent[:min(item.Offset-len(marker), 4)]
	container.opener = container.indent[len(marker):] + marker
	return container
}

func content(line text.Segment, source []byte) string {
	return strings.TrimSuffix(string(line.Value(source)), "\n")
}

// describe fills in the line from its innermost block, and returns what opens that again.
func (l *Line) describe(leaf ast.Node, source []byte) (opener string) {
	if lines := leaf.Lines(); lines.Len() > 0 {
		l.Text = content(lines.At(lines.Len()-1), source)
	}
	first := firstLine(leaf)
	marks := strings.TrimLeft(first, " \t")
	switch leaf := leaf.(type) {
	case *ast.Heading:
		if l.Kind, l.Level = Heading, leaf.Level; marks[0] != '#' {
			l.Kind = Underline
		}
	case *ast.ThematicBreak:
		l.Kind = Rule
	case *maths.Block:
		l.Kind = Maths
		return cmp.Or(leaf.Opener, paragraph)
	case *ast.CodeBlock:
		l.Kind = Indented
		return "    x"
	case *ast.HTMLBlock:
		if l.Kind = HTML; !verbatimEnd.MatchString(l.Text) {
			return "<pre>"
		}
	case *ast.FencedCodeBlock:
		info := strings.TrimLeft(marks, marks[:1])
		if l.Kind = Fenced; !l.Continues {
			l.Text = strings.TrimSpace(info)
		}
		return strings.Repeat(" ", len(first)-len(marks)) + marks[:min(len(marks)-len(info), maxFence)]
	default:
		l.Kind = Paragraph
		return paragraph
	}
	return ""
}
