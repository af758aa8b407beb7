package xlsx

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"kumi/util/doc/internal/markdown"
	"kumi/util/doc/internal/office"
	"kumi/util/doc/internal/office/drawing"
	"kumi/util/doc/internal/office/flow"
	"kumi/util/doc/internal/office/xmltree"
)

type comments map[place]*thread

// thread is what is said of a cell. It has the cell's text, since the table shows no places.
type thread struct {
	cell string
	said []string
}

func (s *sheet) comments() comments {
	all := comments{}
	add := func(node *xmltree.Node, author, text string) {
		at := parsePlace(node.Attr("ref"))
		all[at] = cmp.Or(all[at], &thread{})
		text = strings.TrimSpace(strings.TrimPrefix(text, author+":"))
		all[at].said = append(all[at].said, markdown.Comment(author, markdown.Escape(text)))
	}
	for node := range s.part.First("threadedComment").Root().Children("threadedComment") {
		if s.people == nil {
			s.people = map[string]string{}
			for person := range s.main.First("person").Root().Children("person") {
				s.people[person.Attr("id")] = person.Attr("displayName")
			}
		}
		add(node, s.people[node.Attr("personId")], node.Child("text").Text())
	}
	notes := s.part.First("comments").Root()
	authors := slices.Collect(notes.Child("authors").Children("author"))
	for node := range notes.Child("commentList").Children("comment") {
		author := nth(authors, node.Int("authorId", -1)).Text()
		// Each thread has a copy here for older programs.
		if !strings.HasPrefix(author, "tc=") || all[parsePlace(node.Attr("ref"))] == nil {
			add(node, author, richText(node.Child("text")))
		}
	}
	return all
}

func (c comments) blocks() (blocks []flow.Block) {
	for _, at := range slices.SortedFunc(maps.Keys(c), func(a, b place) int { return cmp.Or(a.row-b.row, a.column-b.column) }) {
		where := at.String()
		if text := markdown.OneLine(c[at].cell); text != "" {
			where += " (" + text + ")"
		}
		for _, said := range c[at].said {
			blocks = append(blocks, flow.Block{Marker: flow.Bullet, Text: where + ". " + said})
		}
	}
	return blocks
}

// drawings returns the text boxes, pictures and charts that lie on a sheet.
func (s *sheet) drawings(root *xmltree.Node) []flow.Block {
	if root.Child("drawing") == nil {
		return nil
	}
	part := s.part.Follow(root.Child("drawing").Ref("id"))
	return s.drawn(part, part.Root())
}

func (s *sheet) drawn(part *office.Part, parent *xmltree.Node) (blocks []flow.Block) {
	for node := range parent.Children("") {
		switch node.Name {
		case "txBody":
			blocks = append(blocks, drawing.Body(part, node)...)
		case "pic":
			blocks = append(blocks, flow.Block{Text: drawing.Picture(part, node, "")})
		case "graphicData":
			// Beside cells, a chart's data would only repeat them.
			blocks = append(blocks, slices.DeleteFunc(drawing.Graphic(part, node), func(b flow.Block) bool { return b.Rows != nil && s.grid.count > 0 })...)
		default:
			blocks = append(blocks, s.drawn(part, node)...)
		}
	}
	return blocks
}
