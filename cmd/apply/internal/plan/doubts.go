package plan

import (
	"errors"
	"fmt"
	"slices"

	"kumi/cmd/apply/internal/reply"
	"kumi/cmd/apply/internal/text"
	"kumi/lib/gitdiff"
)

// checkRivals refuses a block with no path of its own that may be meant for another file.
func (w *workspace) checkRivals(block reply.Block, at *place) error {
	for _, name := range block.Rivals {
		path, err := w.root.Resolve(name)
		if err == nil && path != at.path && w.holds(name, block.Target) {
			return fmt.Errorf("it has no path of its own, and also fits %s, which the text above it names; put the path on a line of its own", gitdiff.Quote(name))
		}
	}
	return nil
}

// checkReading refuses a block if the file suggests another way to read it.
func checkReading(doc *text.Document, block reply.Block) error {
	if block.Divider != "" && doc.Lookalikes(block.Divider) != nil {
		if found := doc.Find(slices.Concat(block.Target, []string{block.Divider}, block.Replacement), nil); found != nil {
			return fmt.Errorf("all of it, with its %s, is in the file at %s, so it has no divider of its own; "+
				"make its three markers longer, and put the new lines after the longer divider", block.Divider, listLines(doc, found))
		}
	}
	if slices.ContainsFunc(block.Listed, func(line string) bool { return doc.Lookalikes(line) != nil }) {
		return errors.New(reply.UnclearList)
	}
	return nil
}

// checkPlace refuses a hunk whose one match is not what it seems to mean.
func checkPlace(doc *text.Document, block reply.Block, match text.Match) error {
	if match.Shift.More+match.Shift.Less == " " && !removesText(block.Edit) {
		return errors.New("the hunk's context is one space off, so the indentation of its new lines is unclear; " +
			"start each line with a space, - or +, and then indent it as the file does")
	}
	if block.Section == "" {
		return nil
	}
	headings := doc.Lookalikes(block.Section)
	if under := doc.Under(headings); slices.ContainsFunc(headings, doc.HasBody) && !under(match.First) && !under(match.Last) {
		return explainMiss(doc, block)
	}
	return nil
}

// removesText reports whether a target has more than context and blank lines.
func removesText(edit text.Edit) bool {
	removed := slices.Clone(edit.Target)
	for _, pair := range edit.Kept {
		removed[pair.Old] = ""
	}
	return hasText(removed)
}
