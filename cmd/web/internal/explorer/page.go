package explorer

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"kumi/lib/exit"
	"kumi/lib/input"
)

// mostPage is the size of a page with its styles and images.
const mostPage = 16 << 20

// page gathers an HTML file into one that needs nothing else, since its policy lets it load nothing.
type page struct {
	Workspace
	folder string
	room   int64
}

// ServePage sends an HTML file with the workspace's style sheets and images in it.
func (w Workspace) ServePage(out http.ResponseWriter, path string) error {
	p := &page{Workspace: w, folder: filepath.Dir(w.within(path)), room: mostPage}
	content, err := p.read(path)
	if err != nil {
		return err
	}
	text, err := input.Decode(path, content)
	if err != nil {
		return err
	}
	document, err := html.ParseWithOptions(strings.NewReader(text), html.ParseOptionEnableScripting(false))
	if err != nil {
		return err
	}
	for _, node := range slices.Collect(document.Descendants()) {
		p.rewrite(node)
	}
	out.Header().Set("Content-Security-Policy", inert)
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	return html.Render(out, document)
}

func (p *page) read(path string) ([]byte, error) {
	file, info, err := p.openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > p.room {
		return nil, exit.Errorf(exit.Usage, "%s is too large to show: a page may be %d MB", path, mostPage>>20)
	}
	p.room -= info.Size()
	return io.ReadAll(io.LimitReader(file, info.Size()))
}

// linked returns the file that an attribute of node names, if it is in the workspace.
func (p *page) linked(node *html.Node, attribute string) []byte {
	target, err := url.Parse(attributeOf(node, attribute))
	if err != nil || target.Scheme != "" || target.Host != "" {
		return nil
	}
	content, _ := p.read(filepath.Join(p.folder, target.Path))
	return content
}

func attributeOf(node *html.Node, name string) string {
	for _, attribute := range node.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

// rewrite also removes what has a browser connect ahead of a request, which no policy prevents.
func (p *page) rewrite(node *html.Node) {
	switch node.DataAtom {
	case atom.Link:
		if strings.EqualFold(attributeOf(node, "rel"), "stylesheet") {
			sheet, _ := input.Decode("", p.linked(node, "href"))
			style := &html.Node{Type: html.ElementNode, Data: "style", Attr: []html.Attribute{{Key: "media", Val: attributeOf(node, "media")}}}
			style.AppendChild(&html.Node{Type: html.TextNode, Data: strings.ReplaceAll(sheet, "</", `<\/`)})
			node.Parent.InsertBefore(style, node)
		}
		node.Parent.RemoveChild(node)
	case atom.Iframe, atom.Frame, atom.Object, atom.Embed, atom.Base, atom.Meta, atom.Script:
		node.Parent.RemoveChild(node)
	case atom.A, atom.Area:
		for i, attribute := range node.Attr {
			if attribute.Key == "href" && !strings.HasPrefix(attribute.Val, "#") {
				node.Attr[i].Val = "#"
			}
		}
	case atom.Img:
		content := p.linked(node, "src")
		if family, kind := mediaOf(content); family == "image" {
			node.Attr = slices.DeleteFunc(node.Attr, func(attribute html.Attribute) bool { return attribute.Key == "src" || attribute.Key == "srcset" })
			node.Attr = append(node.Attr, html.Attribute{Key: "src", Val: "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(content)})
		}
	}
}
