package docx

import (
	"strconv"
	"strings"

	"kumi/util/doc/internal/markdown"
	"kumi/util/doc/internal/office"
	"kumi/util/doc/internal/office/flow"
	"kumi/util/doc/internal/office/xmltree"
)

// note names a footnote, an endnote or a comment.
type note struct{ kind, id string }

// notes are those that the text cites, in its order. One that only deleted text cites is gone with it.
type notes struct {
	cited  []note
	labels map[note]string
	counts map[string]int
}

var labelStarts = map[string]string{"endnote": "e", "comment": "c"}

func (n *notes) cite(kind, id string) string {
	if n.labels == nil {
		n.labels, n.counts = map[note]string{}, map[string]int{}
	}
	cited := note{kind, id}
	if n.labels[cited] == "" {
		n.counts[kind]++
		n.labels[cited], n.cited = "[^"+labelStarts[kind]+strconv.Itoa(n.counts[kind])+"]", append(n.cited, cited)
	}
	return n.labels[cited]
}

func (r *reader) printNotes(out *markdown.Writer) {
	parts, nodes := map[string]*office.Part{}, map[note]*xmltree.Node{}
	// A note can cite others, so the list grows.
	for i := 0; i < len(r.notes.cited); i++ {
		cited := r.notes.cited[i]
		if _, isRead := parts[cited.kind]; !isRead {
			parts[cited.kind] = r.main.First(cited.kind + "s")
			for node := range parts[cited.kind].Root().Children(cited.kind) {
				nodes[note{cited.kind, node.Attr("id")}] = node
			}
		}
		text := flow.Flatten(r.read(parts[cited.kind], nodes[cited], false))
		if nodes[cited] == nil {
			r.main.Damagef(r.main.Name, "its %s %.20q is missing", cited.kind, cited.id)
			text = "<!-- not read -->"
		} else if cited.kind == "comment" {
			text = markdown.Comment(nodes[cited].Attr("author"), text)
		}
		out.Block(r.notes.labels[cited] + ": " + strings.ReplaceAll(text, "\n", "\n    "))
	}
}

// margins are the headers and footers that the sections name.
type margins struct {
	named        []margin
	hasTitlePage bool
}

type margin struct{ kind, pages, id string }

func (m *margins) note(section *xmltree.Node) {
	m.hasTitlePage = m.hasTitlePage || section.Child("titlePg").On()
	for node := range section.Children("") {
		if kind, ok := strings.CutSuffix(node.Name, "Reference"); ok {
			m.named = append(m.named, margin{kind, node.Attr("type"), node.Ref("id")})
		}
	}
}

// printMargins writes each header and footer once, unless no page shows it or it is only the page's number.
func (r *reader) printMargins(out *markdown.Writer) {
	isUnused := map[string]bool{"first": !r.margins.hasTitlePage}
	if len(r.margins.named) > 0 {
		isUnused["even"] = !r.main.First("settings").Root().Child("evenAndOddHeaders").On()
	}
	isRead, isPrinted := map[string]bool{}, map[string]bool{}
	for _, m := range r.margins.named {
		if isUnused[m.pages] || isRead[m.id] {
			continue
		}
		part := r.main.Follow(m.id)
		root := part.Root()
		blocks := r.read(part, root, false)
		text := flow.Flatten(blocks)
		if !isPrinted[text] && !isPageNumber(root, text) {
			flow.Aside(out, m.kind, blocks)
		}
		isRead[m.id], isPrinted[text] = true, true
	}
}

func isPageNumber(root *xmltree.Node, text string) bool {
	code := words(root.Find("instrText").Text() + root.Find("fldSimple").Attr("instr"))
	return code[0] == "PAGE" && strings.Trim(text, `0123456789-–*\ `) == ""
}
