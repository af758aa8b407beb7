// Package pptx reads PowerPoint presentations.
package pptx

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"kumi/util/doc/internal/document"
	"kumi/util/doc/internal/markdown"
	"kumi/util/doc/internal/office"
	"kumi/util/doc/internal/office/drawing"
	"kumi/util/doc/internal/office/flow"
	"kumi/util/doc/internal/office/xmltree"
)

type reader struct {
	main    *office.Part
	out     *markdown.Writer
	layouts map[string]*layout
	authors map[string]string
}

// Read is a document.Reader.
func Read(ctx context.Context, in *document.Document, out *markdown.Writer) error {
	main, err := office.Open(ctx, in)
	if err != nil {
		return err
	}
	root := main.Root()
	if main.Expect(root, "presentation"); main.Err() != nil && root == nil {
		return main.Err()
	}
	slides := slices.Collect(root.Child("sldIdLst").Children("sldId"))
	if err := in.SetCount(len(slides), "slides"); err != nil {
		return err
	}
	r := reader{main: main, out: out, layouts: map[string]*layout{}}
	for i, slide := range slides {
		main.Page(i+1, out, func() {
			out.Mark("slide " + strconv.Itoa(i+1))
			r.slide(main.Follow(slide.Ref("id")))
		})
	}
	return main.End(out)
}

func (r *reader) slide(part *office.Part) {
	root := part.Root()
	if root == nil {
		return
	}
	if part.Expect(root, "sld"); root.Attr("show") != "" && !root.Is("show") {
		r.out.Mark("hidden")
	}
	pictures := part.Pictures
	blocks := shapes(part, root.Child("cSld", "spTree"), r.layout(part.First("slideLayout")))
	if root.Child("cSld", "bg").Find("blip") != nil {
		part.Pictures++
	}
	if len(blocks) == 0 && part.Pictures > pictures {
		r.out.Mark("pictures only")
	}
	flow.Print(r.out, blocks)
	if notes := part.First("notesSlide"); notes != nil {
		flow.Aside(r.out, "notes", notesOf(notes))
	}
	flow.Aside(r.out, "comments", r.comments(part.First("comments")))
}

func notesOf(part *office.Part) (blocks []flow.Block) {
	for shape := range part.Root().All("sp") {
		// The other placeholders repeat the slide, and the head and foot of the printed page.
		isNumber := shape.Find("fld").Attr("type") == "slidenum" && shape.Find("r") == nil
		if !isNumber && cmp.Or(placeholder(shape).Attr("type"), "body") == "body" {
			blocks = append(blocks, drawing.Body(part, shape.Child("txBody"))...)
		}
	}
	return blocks
}

// comments reads both the old kind and the threads of Microsoft 365.
func (r *reader) comments(part *office.Part) (blocks []flow.Block) {
	if part != nil && r.authors == nil {
		r.authors = map[string]string{}
		for _, kind := range []string{"commentAuthors", "authors"} {
			for author := range r.main.First(kind).Root().Children("") {
				r.authors[author.Attr("id")] = author.Attr("name")
			}
		}
	}
	for thread := range part.Root().Children("cm") {
		for _, comment := range slices.AppendSeq([]*xmltree.Node{thread}, thread.All("reply")) {
			text := cmp.Or(markdown.Escape(comment.Child("text").Text()), flow.Flatten(drawing.Body(part, comment.Child("txBody"))))
			blocks = append(blocks, flow.Block{Marker: flow.Bullet, Text: markdown.Comment(r.authors[comment.Attr("authorId")], text)})
		}
	}
	return blocks
}
