// Package inline styles the text inside a block: emphasis, code and links.
package inline

import (
	"bytes"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"kumi/cmd/render/internal/maths"
	"kumi/lib/styled"
)

// The parser knows no link definitions. They tend to come last, when their
// links have long been drawn, so both are shown as they are written.
var inlineParser = parser.NewParser(
	parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
	parser.WithInlineParsers(parser.DefaultInlineParsers()...),
	parser.WithInlineParsers(util.Prioritized(extension.NewStrikethroughParser(), 500), util.Prioritized(extension.NewLinkifyParser(), 999)),
	parser.WithInlineParsers(util.Prioritized(maths.Inline{}, 0)),
)

const (
	codeStyle = styled.Cyan | styled.Whole
	linkStyle = styled.Blue | styled.Underline
)

// Styler turns Markdown into spans.
type Styler struct {
	// Marks keeps the marks of emphasis and code, for when styles are not shown.
	Marks bool
}

// Style returns the spans of a text of any length, on top of the style base.
func (s Styler) Style(markdown string, base styled.Style) (spans styled.Row) {
	for markdown != "" {
		size := len(markdown)
		if size > 3*maxPiece { // goldmark takes quadratic time over some runs of marks
			size = maxPiece + Cut(markdown[maxPiece:])
		}
		piece, _ := s.Piece(markdown[:size], base)
		spans, markdown = append(spans, piece...), markdown[size:]
	}
	return spans
}

// Piece styles a short text, keeping the space at its ends. It also returns the
// marks that more text might yet close.
func (s Styler) Piece(markdown string, base styled.Style) (spans styled.Row, open []string) {
	core := strings.TrimLeft(markdown, " \t")
	w := walker{Styler: s}
	w.indent(markdown)
	trimmed := strings.TrimRight(core, " \t\n")
	after := core[len(trimmed):]
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); after == "\n" && backslashes%2 == 1 {
		trimmed = trimmed[:len(trimmed)-1] // a hard line break
	}
	w.source = []byte(trimmed)
	w.children(inlineParser.Parse(text.NewReader(w.source)), base)
	if strings.Contains(after, "\n") {
		after = "\n"
	}
	w.add(after, base)
	return w.spans, w.open
}

type walker struct {
	Styler
	source []byte
	spans  styled.Row
	open   []string
}

func (w *walker) add(text string, style styled.Style) {
	if text != "" {
		w.spans = append(w.spans, styled.Span{Text: styled.Safe(text), Style: style})
	}
}

// indent keeps the space that starts a line, since HTML and code without a fence need it.
func (w *walker) indent(line string) {
	w.add(strings.ReplaceAll(line[:len(line)-len(strings.TrimLeft(line, " \t"))], "\t", "    "), 0)
}

func (w *walker) children(parent ast.Node, style styled.Style) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			w.text(node, style)
		case *ast.String:
			w.add(string(node.Value), style)
		case *ast.CodeSpan:
			w.code(node, style.With(codeStyle))
		case *ast.Emphasis:
			w.marked(node, "**"[:node.Level], style|[]styled.Style{styled.Italic, styled.Bold}[node.Level-1])
		case *gfm.Strikethrough:
			w.marked(node, "~~", style|styled.Strike)
		case *ast.Link:
			w.link(node, node.Destination, node.Title, style)
		case *ast.Image:
			w.add("Image: ", style|styled.Dim)
			w.link(node, node.Destination, node.Title, style)
		case *ast.AutoLink:
			w.add(string(node.Label(w.source)), style.With(linkStyle|styled.Whole))
		case *ast.RawHTML:
			w.tag(string(node.Segments.Value(w.source)), style)
		default:
			w.children(node, style)
		}
	}
}

func (w *walker) text(node *ast.Text, style styled.Style) {
	// goldmark cuts text wherever a mark might start, also inside an escape or an entity.
	segment := node.Segment
	for !node.SoftLineBreak() && !node.HardLineBreak() {
		next, ok := node.NextSibling().(*ast.Text)
		if !ok || next.Segment.Start != segment.Stop {
			break
		}
		segment.Stop = next.Segment.Stop
		node.SetSoftLineBreak(next.SoftLineBreak())
		node.SetHardLineBreak(next.HardLineBreak())
		node.Parent().RemoveChild(node.Parent(), next)
	}
	w.noteOpen(segment.Start, segment.Stop)
	w.add(unescape(segment.Value(w.source)), style)
	// Models break a line where they mean to, so a soft break stays one.
	if node.SoftLineBreak() || node.HardLineBreak() {
		w.add("\n", 0)
		_, rest, _ := bytes.Cut(w.source[segment.Stop:], []byte("\n"))
		w.indent(string(rest[:util.TrimLeftSpaceLength(rest)]))
	}
}

func (w *walker) code(node ast.Node, style styled.Style) {
	var code strings.Builder
	for part := node.FirstChild(); part != nil; part = part.NextSibling() {
		code.Write(part.(*ast.Text).Segment.Value(w.source))
	}
	text := strings.ReplaceAll(code.String(), "\n", " ")
	if w.Marks {
		text = "`" + text + "`"
	}
	w.add(text, style)
}

func (w *walker) marked(node ast.Node, mark string, style styled.Style) {
	if !w.Marks {
		mark = ""
	}
	w.add(mark, style)
	w.children(node, style)
	w.add(mark, style)
}

// link shows the target beside the text, so that a link cannot pass for another.
func (w *walker) link(node ast.Node, target, title []byte, style styled.Style) {
	first := len(w.spans)
	w.children(node, style.With(linkStyle))
	address := unescape(target)
	if label := w.spans[first:]; len(label) == 1 && label[0].Text == address && len(title) == 0 {
		label[0].Style |= styled.Whole
		return
	}
	if address == "" && len(title) == 0 {
		return
	}
	w.add(" (", styled.Dim)
	w.add(address, styled.Dim|styled.Whole)
	if len(title) > 0 {
		w.add(` "`+unescape(title)+`"`, styled.Dim)
	}
	w.add(")", styled.Dim)
}

var (
	breakTag = regexp.MustCompile(`(?i)^<br ?/?>$`)
	escaped  = regexp.MustCompile(`\\[[:punct:]]|&(#[0-9]{1,7}|#[xX][[:xdigit:]]{1,6}|[[:alnum:]]{1,32});`)
)

// tag shows HTML as it is: in an answer, <T> is more often a type than a tag.
func (w *walker) tag(tag string, style styled.Style) {
	if breakTag.MatchString(tag) {
		tag = "\n"
	}
	w.add(tag, style)
}

func unescape(text []byte) string {
	if !bytes.ContainsAny(text, `\&`) {
		return string(text)
	}
	return escaped.ReplaceAllStringFunc(string(text), func(match string) string {
		if match[0] == '\\' {
			return match[1:]
		}
		// As browsers do, html would read the start of &notify; as &not.
		if plain := html.UnescapeString(match); plain == ";" || !strings.HasSuffix(plain, ";") {
			return plain
		}
		return match
	})
}
