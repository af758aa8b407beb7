// Package office opens the ZIP package that DOCX, PPTX and XLSX share, and finds its parts.
//
// A part that cannot be read is noted and comes back empty. So a reader prints all the rest, and ends with End.
package office

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kumi/util/doc/internal/document"
	"kumi/util/doc/internal/markdown"
	"kumi/util/doc/internal/office/xmltree"
)

// Package is an open file.
type Package struct {
	// Pictures counts those that were met, which tells a scan from an empty file.
	Pictures int

	ctx   context.Context
	in    *document.Document
	files map[string]*zip.File
	// budget is what may still be unpacked. It bounds a part that is used over and over.
	budget  int64
	fault   *document.Fault
	faults  int
	missing []int
}

// Part is a file in a package.
type Part struct {
	*Package
	Name string

	relations []relation
	byID      map[string]relation
}

type relation struct {
	kind, target string
	isExternal   bool
}

// Open returns the main part of a document, and sets the document's title.
func Open(ctx context.Context, in *document.Document) (*Part, error) {
	archive, err := in.Archive()
	if err != nil {
		return nil, err
	}
	p := &Package{ctx: ctx, in: in, files: make(map[string]*zip.File, len(archive.File)), budget: 2 * document.MaxUnpacked}
	for _, file := range archive.File {
		p.files[key(file.Name)] = file
	}
	top := &Part{Package: p}
	main := top.First("officeDocument")
	if main == nil {
		p.Damagef("_rels/.rels", "it is missing or names no main part")
		return nil, p.fault
	}
	if core := top.First("core-properties"); core != nil && p.files[key(core.Name)] != nil {
		in.Title = strings.TrimSpace(core.Root().Child("title").Text())
	}
	return main, nil
}

// key is the same for all the ways in which programs spell a part's name.
func key(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

// Failf notes why the output is not whole. The first reason is the one that is told.
func (p *Package) Failf(kind document.Kind, format string, args ...any) {
	if p.faults++; p.fault == nil {
		p.fault = p.in.Faultf(kind, format, args...)
	}
}

// Damagef notes what is wrong with a part.
func (p *Package) Damagef(part, format string, args ...any) {
	p.Failf(document.Damaged, "is damaged (%.100q: %s); get a whole copy, or repair it in the program that made it", part, fmt.Sprintf(format, args...))
}

// Page runs read for a slide or sheet if that is chosen, and marks the gap if it was not read whole.
func (p *Package) Page(number int, out *markdown.Writer, read func()) {
	if !p.in.Pages.Has(number) || p.IsStopped() {
		return
	}
	before := p.faults
	if read(); p.faults > before {
		p.missing = append(p.missing, number)
		out.Mark("not read whole")
	}
}

// IsStopped reports whether the output is no longer wanted.
func (p *Package) IsStopped() bool { return p.ctx.Err() != nil }

// Err returns the first fault.
func (p *Package) Err() error {
	if err := p.ctx.Err(); err != nil || p.fault == nil {
		return err
	}
	p.fault.Pages = p.missing
	return p.fault
}

// End returns what a reader is to return once it has written all that it found.
func (p *Package) End(out *markdown.Writer) error {
	if !out.HasContent() && !out.HasLeftOut() && p.Pictures > 0 {
		p.Failf(document.Scanned, "has pictures and no text; save it as PDF, and read that with `eyes read`")
	}
	return p.Err()
}

// Root returns a part's XML. A nil part has none.
func (p *Part) Root() *xmltree.Node { return p.Stream("", nil) }

// Stream is Root for a part that may be large: the children of container go to visit, and are not kept.
func (p *Part) Stream(container string, visit func(*xmltree.Node)) *xmltree.Node {
	if p == nil {
		return nil
	}
	root, err := p.parse(container, visit)
	if errors.Is(err, xmltree.ErrTooLarge) || p.budget < 0 {
		p.Failf(document.TooLarge, "is past a limit (%.100q: %v); save a part of it", p.Name, err)
	} else if err != nil {
		p.Damagef(p.Name, "%.150v", err)
	}
	return root
}

func (p *Part) parse(container string, visit func(*xmltree.Node)) (*xmltree.Node, error) {
	file := p.files[key(p.Name)]
	if file == nil {
		return nil, errors.New("it is missing")
	}
	if p.budget -= int64(file.UncompressedSize64); p.budget < 0 {
		return nil, errors.New("its parts are used too many times over")
	}
	packed, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	text := transform.NewReader(packed, unicode.BOMOverride(transform.Nop))
	return xmltree.Parse(text, container, func(node *xmltree.Node) error {
		visit(node)
		return p.ctx.Err()
	})
}

// Expect notes a fault if a part that was read is not of the kind that was wanted.
func (p *Part) Expect(root *xmltree.Node, name string) {
	if root != nil && root.Name != name {
		p.Damagef(p.Name, "it holds %.40q in place of %q", root.Name, name)
	}
}

func (p *Part) relate() {
	if p.byID != nil {
		return
	}
	p.byID = map[string]relation{}
	folder, base := path.Split(p.Name)
	list := &Part{Package: p.Package, Name: folder + "_rels/" + base + ".rels"}
	if p.files[key(list.Name)] == nil {
		return
	}
	for node := range list.Root().Children("Relationship") {
		// Strict and transitional types differ only before their last word.
		found := relation{path.Base(node.Attr("Type")), node.Attr("Target"), node.Attr("TargetMode") == "External"}
		if !found.isExternal {
			if found.target = strings.ReplaceAll(found.target, `\`, "/"); !path.IsAbs(found.target) {
				found.target = path.Join(folder, found.target)
			}
			found.target = strings.TrimPrefix(found.target, "/")
		}
		p.relations, p.byID[node.Attr("Id")] = append(p.relations, found), found
	}
}

// First returns the first related part of a kind, such as "styles", or nil.
func (p *Part) First(kind string) *Part {
	if p == nil {
		return nil
	}
	p.relate()
	for _, found := range p.relations {
		if found.kind == kind && !found.isExternal {
			return &Part{Package: p.Package, Name: found.target}
		}
	}
	return nil
}

// Follow returns the part that an id names, or notes the fault and returns nil.
func (p *Part) Follow(id string) *Part {
	p.relate()
	found, ok := p.byID[id]
	if !ok {
		p.Damagef(p.Name, "it refers to a part %.40q that is not listed", id)
		return nil
	}
	return &Part{Package: p.Package, Name: found.target}
}

// Link returns the URL that an id names, or "" for a place in the file.
func (p *Part) Link(id string) string {
	if p.relate(); p.byID[id].isExternal {
		return strings.TrimSpace(p.byID[id].target)
	}
	return ""
}

// FileName returns the name of the picture that an id names.
func (p *Part) FileName(id string) string {
	p.relate()
	target := p.byID[id].target
	return target[strings.LastIndexAny(target, `/\`)+1:]
}
