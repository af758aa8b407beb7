package plan

import (
	"fmt"
	"slices"

	"kumi/cmd/apply/internal/text"
)

// searcher finds lines in the part of a file that a block is about.
type searcher func(lines []string, accept func(text.Match) bool) []text.Match

// narrow returns the search under a block's anchors. It looks in the last one's
// section, and only if that has no indented body, in the rest of the file after it.
func narrow(doc *text.Document, anchors []string) (searcher, error) {
	var headings []text.ID
	for _, anchor := range anchors {
		found := doc.Lookalikes(anchor)
		if len(found) == text.MostMatches {
			return nil, fmt.Errorf("the line after @@, %.80q, is in too many places; name a rarer one", anchor)
		}
		if headings != nil {
			found = nested(doc, headings, found)
		}
		if headings = found; len(found) == 0 {
			return nil, fmt.Errorf("the line after @@, %.80q, is not in the file, or not under the one before it; copy a whole line, or write a bare @@", anchor)
		}
	}
	return func(lines []string, placed func(text.Match) bool) []text.Match {
		if headings == nil {
			return doc.Find(lines, placed)
		}
		if found := doc.FindUnder(headings, lines, placed); found != nil || slices.ContainsFunc(headings, doc.HasBody) {
			return found
		}
		return doc.Find(lines, func(m text.Match) bool { return doc.After(headings, m.First) && placed(m) })
	}, nil
}

// nested returns the lines that are under one of headings, or if those have no body, the ones after one.
func nested(doc *text.Document, headings, lines []text.ID) []text.ID {
	lines = slices.DeleteFunc(lines, func(id text.ID) bool { return !doc.After(headings, id) })
	if under := doc.Under(headings); slices.ContainsFunc(lines, under) || slices.ContainsFunc(headings, doc.HasBody) {
		return slices.DeleteFunc(lines, func(id text.ID) bool { return !under(id) })
	}
	return lines
}
