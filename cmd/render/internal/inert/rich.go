package inert

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	markup "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"kumi/cmd/render/internal/code"
	"kumi/lib/draw"
	"kumi/lib/styled"
)

// maxColoured is the size of the largest block of code that gets colours, which take a second for some hundred kilobytes.
const maxColoured = 100 << 10

var richConverter = sync.OnceValue(func() goldmark.Markdown {
	return inertMarkdown(defuser{marks: true},
		goldmark.WithExtensions(extension.Linkify, extension.TaskList, extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(markup.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(highlighter{}, 0))))
})

// Rich is HTML for a page that has styles and a script of its own. Of Markdown that
// is still growing, it sets apart the first blocks, which no later text can change.
func Rich(markdown string, growing bool) (converted draw.HTML, _ error) {
	source := []byte(markdown)
	document := richConverter().Parser().Parse(text.NewReader(source))
	// The last block may yet turn out to be a part of the one before it, as "2" becomes "2." after a list.
	var open ast.Node
	if growing && document.ChildCount() > 2 {
		open = document.LastChild().PreviousSibling()
		if start := max(open.Pos(), 0); bytes.HasSuffix(source[:start], []byte("\n\n")) {
			converted.Taken = start
		}
	}
	var page strings.Builder
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		if block == open && converted.Taken > 0 {
			converted.Final = page.String()
			page.Reset()
		}
		if err := richConverter().Renderer().Render(&page, source, block); err != nil {
			return converted, err
		}
	}
	converted.Text = page.String()
	return converted, nil
}

type highlighter struct{}

func (highlighter) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindFencedCodeBlock, highlight)
}

var classes = map[styled.Style]string{
	styled.Dim: "dim", styled.Bold: "bold", styled.Italic: "italic",
	styled.Red: "red", styled.Green: "green", styled.Blue: "blue", styled.Magenta: "magenta", styled.Cyan: "cyan",
}

func highlight(out util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	language, content := string(node.(*ast.FencedCodeBlock).Language(source)), string(node.Lines().Value(source))
	var block code.Block
	if len(content) <= maxColoured {
		block = code.Start(language)
	}
	var rows []styled.Row
	for line := range strings.Lines(content) {
		rows = append(rows, block.Add(strings.TrimRight(line, "\r\n"))...)
	}
	_, _ = fmt.Fprintf(out, `<pre data-language="%s"><code>`, html.EscapeString(cmp.Or(language, "text")))
	for _, row := range append(rows, block.Flush()...) {
		for _, span := range row {
			if class := classes[span.Style]; class != "" {
				_, _ = fmt.Fprintf(out, `<span class="%s">%s</span>`, class, html.EscapeString(span.Text))
			} else {
				_, _ = out.WriteString(html.EscapeString(span.Text))
			}
		}
		_ = out.WriteByte('\n')
	}
	_, err := out.WriteString("</code></pre>\n")
	return ast.WalkSkipChildren, err
}
