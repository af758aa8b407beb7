package html

import (
	"bytes"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/collapse"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"golang.org/x/net/html"

	"kumi/lib/fence"
	"kumi/util/doc/internal/markdown"
)

func write(page *html.Node, out *markdown.Writer) error {
	simplify(page, 0)
	r := &renderer{out: out}
	text, err := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(r,
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false), commonmark.WithHorizontalRule("---")))).ConvertNode(page)
	out.Block(string(text))
	return err
}

// renderer takes the place of the library's base plugin. That one writes snake\_case and Vec&lt;T&gt;, and this escapes as
// doc's other formats do. The library's links have their queries rewritten, and its tables take no list in a cell.
type renderer struct {
	out    *markdown.Writer
	inCell bool
}

// Name is the one that the commonmark plugin requires.
func (*renderer) Name() string { return "base" }

// Init implements converter.Plugin.
func (r *renderer) Init(c *converter.Converter) error {
	c.Register.PreRenderer(func(_ converter.Context, page *html.Node) {
		collapse.Collapse(page, &collapse.DomFuncs{IsBlockNode: isBlock})
		escape(page, true, true)
	}, converter.PriorityLate)
	c.Register.Renderer(r.render, converter.PriorityEarly)
	c.Register.PostRenderer(func(_ converter.Context, text []byte) []byte { return squeeze(text) }, converter.PriorityStandard)
	return nil
}

func (r *renderer) render(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	inner := func(n *html.Node) string {
		var text bytes.Buffer
		ctx.RenderChildNodes(ctx, &text, n)
		return text.String()
	}
	text := ""
	switch n.Data {
	case "a":
		text = link(n, inner(n))
	case "img":
		text = "![" + markdown.Inline(attribute(n, "alt")) + "](" + destination(attribute(n, "src")) + ")"
	case "sup", "sub":
		if text = inner(n); first(n, named("a")) == nil { // else it is a footnote's mark
			text = enclose("<"+n.Data+">", text, "</"+n.Data+">")
		}
	case "del", "s", "strike":
		if text = inner(n); !strings.Contains(text, "~~") {
			text = enclose("~~", text, "~~")
		}
	case "h1", "h2", "h3", "h4", "h5", "h6":
		if text = markdown.OneLine(inner(n)); text != "" && !r.inCell {
			text = strings.Repeat("#", int(n.Data[1]-'0')) + " " + text
		}
		text = "\n\n" + text + "\n\n"
	case "pre": // with markers for line ends, it passes through all that is done to lines
		if n.FirstChild != nil {
			block := strings.Replace(fence.Around(strings.TrimSuffix(textOf(n), "\n")), "\n", attribute(n, languageAttribute)+"\n", 1)
			text = "\n\n" + strings.ReplaceAll(block, "\n", string(marker.MarkerCodeBlockNewline)) + "\n\n"
		}
	case "blockquote": // the library leaves the lines of code in one unquoted
		if text = string(squeeze([]byte(inner(n)))); text != "" {
			text = "\n\n> " + quoted.Replace(text) + "\n\n"
		}
	case "table":
		text = "\n\n" + r.table(n, inner) + "\n\n"
	default:
		return converter.RenderTryNext
	}
	_, _ = w.WriteString(text)
	return converter.RenderSuccess
}

var quoted = strings.NewReplacer("\n\n", "\n>\n> ", "\n", "\n> ", string(marker.MarkerCodeBlockNewline), string(marker.MarkerCodeBlockNewline)+"> ")

func (r *renderer) table(table *html.Node, inner func(*html.Node) string) string {
	r.inCell = true
	rows := tableText(table, func(cell *html.Node) string {
		var lines []string
		for line := range strings.Lines(inner(cell)) {
			if line = strings.TrimSpace(line); line != "" {
				lines = append(lines, line)
			}
		}
		return strings.Join(lines, "\n")
	})
	r.inCell = false
	if r.out.NoText || r.out.NoTables {
		r.out.Table(rows)
		return ""
	}
	var text strings.Builder
	own := markdown.NewWriter(&text)
	if caption := first(table, named("caption")); caption != nil {
		own.Block(inner(caption))
	}
	own.Table(rows)
	_ = own.Flush() // a Builder takes all
	return text.String()
}

func link(n *html.Node, text string) string {
	address := attribute(n, "href")
	if address == "" {
		return text
	}
	if strings.TrimSpace(text) == "" {
		text += markdown.Inline(labelOf(n))
	}
	return enclose("[", strings.ReplaceAll(text, "  \n", " "), "]("+destination(address)+")")
}

var parentheses = strings.NewReplacer("(", "%28", ")", "%29")

func destination(address string) string {
	if strings.Count(address, "(") == 1 && strings.Count(address, ")") == 1 && strings.Index(address, "(") < strings.Index(address, ")") {
		return address
	}
	return parentheses.Replace(address)
}

// enclose puts marks around text, inside its spaces. Text that is blank or has several lines gets none.
func enclose(before, text, after string) string {
	core := strings.TrimSpace(text)
	if core == "" || strings.Contains(core, "\n") {
		return text
	}
	lead, trail, _ := strings.Cut(text, core)
	return lead + before + core + after + trail
}

// escape makes the text in parent literal, and reports whether a line starts after it. None starts in a heading or a cell.
func escape(parent *html.Node, startsLine, hasLines bool) bool {
	for n := range childrenOf(parent) {
		switch {
		case n.Type == html.TextNode:
			if startsLine && hasLines {
				n.Data, startsLine = markdown.Escape(n.Data), strings.TrimSpace(n.Data) == ""
			} else {
				n.Data = markdown.Inline(n.Data)
			}
			if before, found := strings.CutSuffix(n.Data, "!"); found && is(n.NextSibling, "a") { // or the link would be an image
				n.Data = before + `\!`
			}
		case is(n, "pre", "br"):
			startsLine = true
		case is(n, "code", "kbd", "samp", "tt", "img"):
			startsLine = false
		default:
			startsLine = escape(n, startsLine && !is(n, "a") || isBlock(n), hasLines && !isHeading(n) && !is(n, "td", "th")) || isBlock(n)
		}
	}
	return startsLine
}

// squeeze leaves one blank line of several, and none before a list in a list. The line ends in code are still markers here.
func squeeze(text []byte) []byte {
	squeezed, wasBlank := make([]byte, 0, len(text)), true
	for line := range bytes.Lines(text) {
		isBlank := len(bytes.TrimSpace(line)) == 0
		if item := bytes.TrimLeft(line, " "); wasBlank && len(item) < len(line) && (bytes.HasPrefix(item, []byte("- ")) || bytes.HasPrefix(item, []byte("1. "))) {
			squeezed = bytes.TrimSuffix(squeezed, []byte("\n"))
		}
		unpad(line)
		if !isBlank {
			squeezed = append(squeezed, line...)
		} else if !wasBlank {
			squeezed = append(bytes.TrimRight(squeezed, " \n"), "\n\n"...)
		}
		wasBlank = isBlank
	}
	return bytes.TrimRight(squeezed, " \n")
}

// unpad turns the library's "01. " into "1.  ". Text that starts so has been escaped.
func unpad(line []byte) {
	item := bytes.TrimLeft(line, " ")
	number := bytes.TrimLeft(item, "0")
	rest := bytes.TrimLeft(number, "0123456789")
	if len(number) < len(item) && len(rest) < len(number) && bytes.HasPrefix(rest, []byte(". ")) {
		copy(item, string(number[:len(number)-len(rest)])+"."+strings.Repeat(" ", len(item)-len(number)))
	}
}
