// Package inert turns Markdown into HTML that runs nothing and loads nothing.
package inert

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"kumi/cmd/render/internal/maths"
)

var converter = sync.OnceValue(func() goldmark.Markdown {
	return inertMarkdown(defuser{}, goldmark.WithExtensions(extension.Table))
})

// HTML returns the part of a page that markdown stands for.
func HTML(markdown string) (string, error) {
	var page strings.Builder
	err := converter().Convert([]byte(markdown), &page)
	return page.String(), err
}

// inertMarkdown has no parser for HTML, which therefore stays text.
func inertMarkdown(links defuser, options ...goldmark.Option) goldmark.Markdown {
	without := func(parsers []util.PrioritizedValue, unwanted any) (kept []util.PrioritizedValue) {
		for _, p := range parsers {
			if p.Value != unwanted {
				kept = append(kept, p)
			}
		}
		return kept
	}
	return goldmark.New(append(options, goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithBlockParsers(util.Prioritized(maths.Display{}, 950)),
		parser.WithInlineParsers(util.Prioritized(maths.Inline{}, 0)),
		parser.WithParagraphTransformers(util.Prioritized(definitions{}, 100)),
		parser.WithASTTransformers(util.Prioritized(links, 0)),
	)), goldmark.WithExtensions(extension.Strikethrough))...)
}

// definitions takes out those of links, but leaves a footnote, which looks like one, in the text.
type definitions struct{}

func (definitions) Transform(node *ast.Paragraph, reader text.Reader, context parser.Context) {
	if !bytes.HasPrefix(node.Lines().Value(reader.Source()), []byte("[^")) {
		parser.LinkReferenceParagraphTransformer.Transform(node, reader, context)
	}
}

// defuser makes a link of each image, and text of each link that does not lead to the web or to mail.
type defuser struct {
	// marks keeps the path of a link that is one, as data-path, and gives the link of an image the class image.
	marks bool
}

func (d defuser) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	var links []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if kind := node.Kind(); !entering && (kind == ast.KindImage || kind == ast.KindLink || kind == ast.KindAutoLink) {
			links = append(links, node)
		}
		return ast.WalkContinue, nil
	})
	for _, node := range links {
		switch node := node.(type) {
		case *ast.Image:
			d.relink(node, node.Destination)
		case *ast.Link:
			d.relink(node, node.Destination)
		case *ast.AutoLink:
			d.relink(node, node.URL(reader.Source()))
		}
	}
}

func (d defuser) relink(old ast.Node, destination []byte) {
	parent, shown := old.Parent(), ast.NewString(destination)
	shown.SetRaw(true)
	if !old.HasChildren() {
		old.AppendChild(old, shown)
	}
	scheme, _, found := strings.Cut(strings.ToLower(string(destination)), ":")
	link := ast.NewLink()
	if d.marks && old.Kind() == ast.KindImage {
		link.SetAttributeString("class", "image")
	}
	switch _, isAuto := old.(*ast.AutoLink); {
	case found && (scheme == "https" || scheme == "http" || scheme == "mailto"):
		link.Destination = destination
	case d.marks && !isAuto && isPath.Match(destination):
		link.SetAttributeString("data-path", util.UnescapePunctuations(destination))
	default:
		for old.HasChildren() {
			parent.InsertBefore(parent, old, old.FirstChild())
		}
		parent.RemoveChild(parent, old)
		return
	}
	for old.HasChildren() {
		link.AppendChild(link, old.FirstChild())
	}
	parent.ReplaceChild(parent, old, link)
}

// isPath matches what names no scheme, host or anchor. A line's number may follow, as in main.go:12.
var isPath = regexp.MustCompile(`^/?[^/:#][^:]*(:\d+)*$`)
