// Package html reads HTML.
//
// A page is parsed, tidied into the few elements that Markdown can show, cut down to what was asked for, and converted.
package html

import (
	"cmp"
	"context"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/util/doc/internal/document"
	"kumi/util/doc/internal/markdown"
)

// Read is a document.Reader.
func Read(_ context.Context, in *document.Document, out *markdown.Writer) error {
	page, err := parse(in, false)
	if err != nil {
		return err
	}
	in.Title = markdown.OneLine(textOf(first(page, func(n *html.Node) bool { return n.Data == "title" && n.Namespace == "" })))
	links := linksOf(page, in.Page.Base)
	hasScripts := first(page, isScript) != nil
	if in.Page.Select != "" {
		if page, err = selection(in, page); err != nil {
			return err
		}
	}
	tidy(page, links)
	isShell := hasScripts && in.Page.Select == "" && awaitsScripts(page)
	if in.Page.Main && in.Page.Select == "" {
		if share := keepMain(page); share > 0 && !isShell {
			term.Warn("left out %d%% of the text of %s as navigation and the like; --select body gives it all", share, in.Name)
		}
		if !isShell && !in.Page.Links {
			addTitle(page, in.Title)
		}
	}
	if in.Page.Links {
		writeLinks(page, out)
	} else if err := write(page, out); err != nil {
		return err
	}
	switch {
	case isShell:
		return in.Faultf(document.Scripted, "needs JavaScript to show its content; use fetch --render")
	case out.HasContent():
		return nil
	case in.Page.Links:
		return in.Faultf(document.Empty, "has no links; leave out --links")
	case in.Page.Select != "":
		return in.Faultf(document.Empty, "has nothing to print in what %q selects; see its source with fetch --raw", in.Page.Select)
	}
	return nil
}

// addTitle puts the page's title above content that has no heading to say what it is.
func addTitle(page *html.Node, title string) {
	repeats := func(n *html.Node) bool {
		return is(n, "h1") || isHeading(n) && strings.Contains(title, markdown.OneLine(textOf(n)))
	}
	if title != "" && first(page, repeats) == nil && weight(textOf(page)) > 0 {
		page.InsertBefore(element("h1", textNode(strings.Map(printable, title))), page.FirstChild)
	}
}

// Chapter writes one XHTML file of a book. Links among the book's files are left as their text.
func Chapter(in *document.Document, out *markdown.Writer) error {
	page, err := parse(in, true)
	if err != nil {
		return err
	}
	tidy(page, linker{onlyAbsolute: true})
	return write(page, out)
}

// selection returns a page of the outermost elements that --select matches.
func selection(in *document.Document, page *html.Node) (*html.Node, error) {
	selector, err := cascadia.ParseGroup(in.Page.Select)
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "%.80q is no CSS selector (%v); give one such as 'main .note'", in.Page.Select, err)
	}
	matches := outermost(page, selector.Match)
	if len(matches) == 0 {
		return nil, in.Faultf(document.Empty, "has nothing that %q selects; see its source with fetch --raw", in.Page.Select)
	}
	chosen, lists := element("body"), map[*html.Node]*html.Node{}
	for _, match := range matches {
		holder := element("div")
		if kind, isPart := holders[match.Data]; isPart {
			if holder = lists[match.Parent]; holder == nil {
				holder = element(kind)
				lists[match.Parent] = holder
			}
		} else if match.Data == "code" && match.Parent.Data == "pre" {
			holder = element("pre")
		}
		if isUnseen(match) { // asked for by name, as with script[type="application/ld+json"]
			text := cmp.Or(strings.TrimSpace(textOf(match)), attribute(match, "content"))
			match = element("pre", textNode(text))
		}
		detach(match)
		holder.AppendChild(match)
		if holder.Parent == nil {
			chosen.AppendChild(holder)
		}
	}
	return chosen, nil
}

// holders are what an element needs around it.
var holders = map[string]string{"li": "ul", "tr": "table", "tbody": "table", "thead": "table", "tfoot": "table"}
