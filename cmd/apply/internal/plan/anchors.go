package plan

import (
	"fmt"
	"slices"

	"kumi/cmd/apply/internal/reply"
	"kumi/cmd/apply/internal/text"
)

// searcher finds lines in the part of a file that a block is about.
type searcher func(lines []string, atEnd bool) []text.Match

// section is an anchor's line and the last line that stands under it.
type section struct{ first, last text.ID }

// narrow returns the search for a block. Under an anchor it looks in that
// line's section, and only if nothing is there, in the rest of the file after it.
func narrow(doc *text.Document, block reply.Block) (searcher, error) {
	var sections []section
	within := func(id text.ID) bool {
		return sections == nil || slices.ContainsFunc(sections, func(s section) bool { return doc.InOrder(s.first, id) && doc.InOrder(id, s.last) })
	}
	after := func(id text.ID) bool {
		return slices.ContainsFunc(sections, func(s section) bool { return doc.InOrder(s.first, id) })
	}
	for _, anchor := range block.Anchors {
		all := doc.Lookalikes(anchor)
		if len(all) == text.MostMatches {
			return nil, fmt.Errorf("the line after @@, %.80q, is in too many places; name a rarer one", anchor)
		}
		var inner []section
		for _, accept := range []func(text.ID) bool{within, after} {
			for _, id := range all {
				if accept(id) {
					inner = append(inner, section{id, doc.Section(id)})
				}
			}
			if inner != nil {
				break
			}
		}
		if sections = inner; inner == nil {
			return nil, fmt.Errorf("the line after @@, %.80q, is not in the file, or not after the one before it; copy a whole line, or write a bare @@", anchor)
		}
	}
	return func(lines []string, atEnd bool) []text.Match {
		found := doc.Find(lines, func(m text.Match) bool { return within(m.First) && (!atEnd || doc.Ends(m)) })
		if len(found) == 0 && sections != nil {
			found = doc.Find(lines, func(m text.Match) bool { return after(m.First) && (!atEnd || doc.Ends(m)) })
		}
		return found
	}, nil
}
