package html

import (
	"iter"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func element(name string, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode}
	rename(n, name)
	for _, child := range children {
		n.AppendChild(child)
	}
	return n
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

func rename(n *html.Node, name string) { n.Data, n.DataAtom = name, atom.Lookup([]byte(name)) }

// become gives an element another name and content.
func become(n *html.Node, name string, children ...*html.Node) {
	rename(n, name)
	for child := range childrenOf(n) {
		n.RemoveChild(child)
	}
	for _, child := range children {
		n.AppendChild(child)
	}
}

func detach(n *html.Node) {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
}

func unwrap(n *html.Node) {
	for child := range childrenOf(n) {
		n.RemoveChild(child)
		n.Parent.InsertBefore(child, n)
	}
	detach(n)
}

// childrenOf lets the loop remove the child that it has been given.
func childrenOf(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for child := n.FirstChild; child != nil; {
			next := child.NextSibling
			if !yield(child) {
				return
			}
			child = next
		}
	}
}

func attribute(n *html.Node, name string) string { return dom.GetAttributeOr(n, name, "") }

func has(n *html.Node, name string) bool {
	_, found := dom.GetAttribute(n, name)
	return found
}

func hasClass(n *html.Node, names ...string) bool {
	for class := range strings.FieldsSeq(attribute(n, "class")) {
		if slices.Contains(names, class) {
			return true
		}
	}
	return false
}

func is(n *html.Node, names ...string) bool {
	return n != nil && n.Type == html.ElementNode && slices.Contains(names, n.Data)
}

func named(names ...string) func(*html.Node) bool {
	return func(n *html.Node) bool { return is(n, names...) }
}

func isHeading(n *html.Node) bool { return n.Type == html.ElementNode && dom.NameIsHeading(n.Data) }

func isBlock(n *html.Node) bool {
	return n.Type == html.ElementNode && dom.NameIsBlockNode(n.Data) || is(n, "body", "tr", "td", "th", "caption")
}

// first returns the first element below root that matches, or nil.
func first(root *html.Node, matches func(*html.Node) bool) *html.Node {
	for n := root.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode {
			continue
		} else if matches(n) {
			return n
		} else if found := first(n, matches); found != nil {
			return found
		}
	}
	return nil
}

// walk visits the elements below root, and what is in each for which visit returns true.
func walk(root *html.Node, visit func(*html.Node) (enter bool)) {
	for n := range childrenOf(root) {
		if n.Type == html.ElementNode && visit(n) {
			walk(n, visit)
		}
	}
}

// outermost returns the elements below root that match and lie in no other match.
func outermost(root *html.Node, matches func(*html.Node) bool) (found []*html.Node) {
	walk(root, func(n *html.Node) bool {
		if !matches(n) {
			return true
		}
		found = append(found, n)
		return false
	})
	return found
}

// textOf returns the text in n, with a line for each block. N may be nil.
func textOf(n *html.Node) string {
	var text strings.Builder
	var add func(*html.Node)
	endLine := func() {
		if text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
	}
	add = func(n *html.Node) {
		switch {
		case n.Type == html.TextNode:
			text.WriteString(n.Data)
		case is(n, "br"):
			text.WriteByte('\n')
		case isBlock(n):
			endLine()
			defer endLine()
		}
		for child := range childrenOf(n) {
			add(child)
		}
	}
	if n != nil {
		add(n)
	}
	return text.String()
}

// weight counts the bytes of text that are no spaces, so that a Chinese character counts as about a short word.
func weight(text string) (count int) {
	for i := range len(text) {
		if text[i] > ' ' {
			count++
		}
	}
	return count
}

func hasWords(text string) bool { return strings.ContainsFunc(text, isWordy) }
