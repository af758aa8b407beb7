package plan

import (
	"errors"
	"fmt"

	"kumi/cmd/apply/internal/text"
)

var errApplied = errors.New("already applied")

// isTelling reports whether a replacement is distinct enough to show that its block was applied.
func isTelling(edit text.Edit, trim func(string) string) bool {
	old := map[string]bool{}
	for _, line := range edit.Target {
		old[trim(line)] = true
	}
	filled, novel := 0, false
	for _, line := range edit.Replacement {
		if !text.IsBlank(line) {
			filled, novel = filled+1, novel || !old[trim(line)]
		}
	}
	return filled >= 2 && novel
}

// checkRepeat returns errApplied for a block that is to be skipped, and refuses one
// that is not, but whose only match is inside its own replacement: it would double lines.
func checkRepeat(doc *text.Document, edit text.Edit, targets []text.Match, search searcher) error {
	if !isTelling(edit, text.TrimEnd) {
		return nil
	}
	// Under a shift, a block that only indents would find its replacement in the lines that it has yet to change.
	changesText := isTelling(edit, text.Trim)
	telling := func(m text.Match) bool { return changesText || m.Fit != text.Shifted }
	found := search(edit.Replacement, func(text.Match) bool { return true })
	if len(found) == 0 || !telling(found[0]) {
		return nil
	}
	// A search stops at the closest fit, so the looser ones take another, without what that found.
	others := search(edit.Replacement, func(m text.Match) bool { return m.First != found[0].First })
	if others == nil {
		others = search(edit.Target, func(m text.Match) bool { return (!edit.AtEnd || doc.Ends(m)) && !doc.Holds(found[0], m) })
	}
	if others == nil {
		return errApplied
	}
	if len(targets) != 1 {
		return nil
	}
	if around := doc.FindAround(targets[0], edit.Replacement, telling); around != nil {
		return fmt.Errorf("the replacement is already at %s, but the block may be for %s; leave it out, or include a neighbouring line that tells them apart",
			listLines(doc, around), listLines(doc, others))
	}
	return nil
}
