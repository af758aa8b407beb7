package html

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"kumi/util/doc/internal/markdown"
)

// linker makes addresses absolute.
type linker struct {
	base         *url.URL
	onlyAbsolute bool
}

func linksOf(page *html.Node, base *url.URL) linker {
	if tag := first(page, func(n *html.Node) bool { return is(n, "base") && has(n, "href") }); tag != nil {
		if own, err := url.Parse(linker{base: base}.resolve(attribute(tag, "href"))); err == nil && own.Host != "" {
			base = own
		}
	}
	return linker{base: base}
}

// unsafeInLink is what would end a Markdown link or a table's cell. A browser, too, ignores line ends and tabs.
var unsafeInLink = strings.NewReplacer("\n", "", "\r", "", "\t", "", " ", "%20", "<", "%3C", ">", "%3E", "|", "%7C", `\`, "%5C", "`", "%60")

// resolve returns "" for an address that leads to no other page or file.
func (l linker) resolve(address string) string {
	if path, _, _ := strings.Cut(address, "?"); strings.Contains(path, `\`) { // as a browser reads one written on Windows
		address = strings.ReplaceAll(path, `\`, "/") + address[len(path):]
	}
	address = unsafeInLink.Replace(strings.TrimSpace(strings.Map(printable, address)))
	if address == "" || address[0] == '#' || len(address) > 5 && strings.EqualFold(address[:5], "data:") {
		return ""
	}
	target, err := url.Parse(address)
	if err != nil { // as with 100%.html
		if target, err = url.Parse(strings.ReplaceAll(address, "%", "%25")); err != nil {
			return ""
		}
	}
	switch {
	case slices.Contains([]string{"javascript", "vbscript", "about", "blob"}, target.Scheme), l.onlyAbsolute && !target.IsAbs():
		return ""
	case l.base == nil || target.IsAbs():
		return address
	}
	base := *l.base
	base.User = nil
	return base.ResolveReference(target).String()
}

// link sets a link's href to its address. One with none stays an element, since a list of them is still navigation.
func (l linker) link(n *html.Node) {
	if !has(n, "href") {
		rename(n, "span")
		return
	}
	address := attribute(n, "href")
	if strings.HasPrefix(address, "#") && isPermalink(n) {
		detach(n)
	}
	setAttribute(n, "href", l.resolve(address))
}

func isPermalink(n *html.Node) bool {
	return slices.Contains([]string{"¶", "§", "#", "🔗", "\uf0c1", "\u200b"}, strings.TrimSpace(textOf(n)))
}

// image leaves one that has no address as its description.
func (l linker) image(n *html.Node) {
	candidate, _, _ := strings.Cut(strings.TrimSpace(attribute(n, "srcset")), " ")
	address := ""
	// A page that loads its images late has a placeholder in src.
	for _, source := range []string{attribute(n, "data-src"), attribute(n, "data-lazy-src"), attribute(n, "src"), candidate} {
		if address == "" {
			address = l.resolve(source)
		}
	}
	setAttribute(n, "alt", markdown.OneLine(strings.Map(printable, attribute(n, "alt"))))
	setAttribute(n, "src", address)
	if isSpeck(n) || address == "" && attribute(n, "alt") == "" {
		detach(n)
	}
}

func setAttribute(n *html.Node, name, value string) {
	n.Attr = append(slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }), html.Attribute{Key: name, Val: value})
}

// labelOf returns a link's text, or what stands for it in one that is only an icon.
func labelOf(link *html.Node) string {
	label := markdown.OneLine(textOf(link))
	if image := first(link, named("img")); label == "" && image != nil {
		label = attribute(image, "alt")
	}
	return cmp.Or(label, markdown.OneLine(strings.Map(printable, cmp.Or(attribute(link, "aria-label"), attribute(link, "title")))))
}

// writeLinks writes each address once, with a tab and its text, so that cut takes it apart.
func writeLinks(page *html.Node, out *markdown.Writer) {
	var addresses []string
	labels := map[string]string{}
	for _, link := range outermost(page, named("a")) {
		address := attribute(link, "href")
		if _, seen := labels[address]; !seen && address != "" {
			addresses = append(addresses, address)
		}
		labels[address] = cmp.Or(labels[address], labelOf(link))
	}
	var list strings.Builder
	for _, address := range addresses {
		list.WriteString(address + "\t" + labels[address] + "\n")
	}
	out.Block(list.String())
}
