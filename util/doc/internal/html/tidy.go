package html

import (
	"cmp"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"golang.org/x/net/html"

	"kumi/util/doc/internal/markdown"
)

// shortNotice is the most text of a noscript that only asks for JavaScript.
const shortNotice = 300

func isUnseen(n *html.Node) bool {
	return is(n, "head", "title", "script", "style", "meta", "link", "base", "datalist", "rp", "noembed", "noframes") ||
		is(n, "template") && !has(n, "shadowrootmode")
}

// tidy takes out what is not for reading, and turns the rest into elements that the converter knows.
func tidy(parent *html.Node, links linker) {
	for n := range childrenOf(parent) {
		switch {
		case n.Type == html.TextNode:
			n.Data = strings.Map(printable, n.Data)
		case is(n, "script") && strings.HasPrefix(attribute(n, "type"), "math/tex"):
			become(n, "code", textNode(markdown.OneLine(strings.Map(printable, textOf(n)))))
		case n.Type != html.ElementNode || isUnseen(n) || hasClass(n, "katex-html", "mwe-math-fallback-image-inline", "mwe-math-fallback-image-display"):
			detach(n)
		default:
			replaceContent(n)
			tidy(n, links)
			tidyElement(n, links)
		}
	}
}

// printable drops control characters and soft hyphens, and the private one that the converter uses as a marker.
func printable(r rune) rune {
	if r < ' ' && r != '\n' && r != '\t' && r != '\f' && r != '\r' || r == '\u00ad' || r == marker.MarkerCodeBlockNewline || r == '\ufeff' {
		return -1
	}
	return r
}

// replaceContent handles the elements whose children are not their text.
func replaceContent(n *html.Node) {
	switch n.Data {
	case "math", "m:math", "mml:math":
		replaceMath(n)
	case "svg":
		var labels []string
		if first(n, named("text", "foreignObject", "image")) != nil { // else it is an icon, and its title clutter
			for _, label := range outermost(n, named("title", "desc", "text", "foreignObject")) {
				labels = append(labels, textOf(label))
			}
		}
		become(n, "span", textNode(strings.Join(labels, " ")))
	case "iframe", "frame":
		n.Attr = append(n.Attr, html.Attribute{Key: "href", Val: attribute(n, "src")})
		if become(n, "a"); attribute(n, "src") != "" && !isHidden(n) && !isSpeck(n) {
			n.AppendChild(textNode(cmp.Or(attribute(n, "title"), attribute(n, "name"), "frame")))
			n.Parent.InsertBefore(element("br"), n)
		}
	case "video", "audio", "embed", "object":
		address := cmp.Or(attribute(n, "src"), attribute(n, "data"))
		if source := first(n, named("source")); address == "" && source != nil {
			address = attribute(source, "src")
		}
		if address != "" && !isHidden(n) && !isSpeck(n) {
			link := element("a", textNode(cmp.Or(attribute(n, "title"), n.Data)))
			setAttribute(link, "href", address)
			n.InsertBefore(element("span", textNode(" "), link, textNode(" ")), n.FirstChild)
		}
	case "area":
		become(n, "a", textNode(attribute(n, "alt")))
		n.Parent.InsertBefore(textNode(" "), n)
	case "input":
		if attribute(n, "type") == "checkbox" && has(n, "disabled") { // an item of a task list
			become(n, "span", textNode(map[bool]string{true: "☑ ", false: "☐ "}[has(n, "checked")]))
		}
	}
}

func tidyElement(n *html.Node, links linker) {
	switch n.Data {
	case "a":
		links.link(n)
	case "img":
		links.image(n)
	case "noscript":
		if rename(n, "div"); weight(textOf(n)) < shortNotice {
			detach(n)
		}
	case "pre", "xmp", "listing", "plaintext":
		tidyCode(n)
	case "textarea":
		if tidyCode(n); n.FirstChild == nil {
			rename(n, "span")
		}
	case "rt":
		surround(n, "(", ")")
	case "q":
		surround(n, "“", "”")
	case "option", "button", "label":
		surround(n, " ", " ")
	case "summary", "legend", "center", "frameset":
		rename(n, "div")
	case "menu", "dir":
		rename(n, "ul")
	case "ol":
		labelItems(n)
	case "code", "tt", "kbd", "samp":
		tidyInlineCode(n)
	case "var":
		rename(n, "em")
	case "table":
		tidyTable(n)
	}
	if strings.Contains(styleOf(n), "white-space:pre") && !is(n, "code") {
		keepLines(n)
	}
}

// keepLines turns the line ends in an element's own text into breaks.
func keepLines(parent *html.Node) {
	for n := range childrenOf(parent) {
		for n.Type == html.TextNode {
			line, rest, found := strings.Cut(n.Data, "\n")
			if !found {
				break
			}
			parent.InsertBefore(textNode(line), n)
			parent.InsertBefore(element("br"), n)
			n.Data = rest
		}
	}
}

func styleOf(n *html.Node) string {
	return strings.ToLower(strings.ReplaceAll(attribute(n, "style"), " ", ""))
}

func surround(n *html.Node, before, after string) {
	n.InsertBefore(textNode(before), n.FirstChild)
	n.AppendChild(textNode(after))
}

func isHidden(n *html.Node) bool {
	style := styleOf(n)
	return has(n, "hidden") && attribute(n, "hidden") != "until-found" || strings.Contains(style, "display:none") || strings.Contains(style, "visibility:hidden")
}

// isSpeck reports whether an image or frame is a tracker or a spacer.
func isSpeck(n *html.Node) bool {
	width, height := attribute(n, "width"), attribute(n, "height")
	return width == "0" || width == "1" || height == "0" || height == "1"
}
