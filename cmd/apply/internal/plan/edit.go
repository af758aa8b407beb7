package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kumi/cmd/apply/internal/reply"
	"kumi/cmd/apply/internal/text"
	"kumi/cmd/apply/internal/tree"
	"kumi/lib/gitdiff"
)

var errShort = errors.New("the hunk has fewer lines than its header counts, so the reply may be cut off; send it whole, with right counts or a bare @@")

func hasText(lines []string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return !text.IsBlank(line) })
}

// withoutBOM drops the mark that a model copies with a file's first line. The document keeps its own.
func withoutBOM(lines []string) []string {
	if len(lines) == 0 || !strings.HasPrefix(lines[0], text.BOM) {
		return lines
	}
	return append([]string{lines[0][len(text.BOM):]}, lines[1:]...)
}

func (w *workspace) edit(at *place, block reply.Block) error {
	if at.now == nil {
		return w.create(at, block)
	}
	doc, err := at.now.document()
	if err != nil {
		return err
	}
	if doc.IsEmpty() && !hasText(block.Target) {
		return fill(doc, block)
	}
	if len(block.Target) > 0 && strings.HasPrefix(block.Target[0], text.BOM) {
		if moved := slices.Index(block.Replacement, block.Target[0]); moved > 0 {
			block.Replacement[moved] = block.Target[0][len(text.BOM):]
		}
	}
	block.Target, block.Replacement = withoutBOM(block.Target), withoutBOM(block.Replacement)
	if hasNoTarget(doc, block) {
		return addToExisting(doc, block)
	}
	search, err := narrow(doc, block.Anchors)
	if err != nil {
		return err
	}
	matches := search(block.Target, func(m text.Match) bool { return !block.AtEnd || doc.Ends(m) })
	repeat := checkRepeat(doc, block.Edit, matches, search)
	if repeat != nil || len(matches) == 1 {
		if err := cmp.Or(w.checkRivals(block, at), checkReading(doc, block), repeat); err != nil {
			return err
		}
	}
	switch {
	case len(matches) == 0:
		return explainMiss(doc, block)
	case len(matches) > 1:
		return fmt.Errorf("the target matches %s; include a neighbouring line that tells them apart", listLines(doc, matches))
	case mayBeCut(doc, block.Short, matches[0]):
		return errShort
	}
	if err := checkPlace(doc, block, matches[0]); err != nil {
		return err
	}
	return doc.Replace(matches[0], block.Edit)
}

// hasNoTarget takes blank lines for none, unless they are the whole file or something else places them.
func hasNoTarget(doc *text.Document, block reply.Block) bool {
	if len(block.Target) == 0 || hasText(block.Target) || block.AtEnd || block.Anchors != nil {
		return len(block.Target) == 0
	}
	return doc.Find(block.Target, func(m text.Match) bool { return doc.Starts(m) && doc.Ends(m) }) == nil
}

func (w *workspace) create(at *place, block reply.Block) error {
	if hasText(block.Target) {
		return errNoFile
	}
	if err := w.makeRoom(at); err != nil {
		return err
	}
	at.now = &file{File: tree.File{Mode: newFileMode}}
	if at.was != nil && !w.movedAway(at) {
		at.now.File = *at.was // deleted and made again, which is how a patch rewrites a file
		if doc, err := text.Parse(at.was.Content); err == nil {
			at.now.doc = doc.Emptied()
			block.Replacement = withoutBOM(block.Replacement)
		}
	}
	doc, err := at.now.document()
	if err != nil {
		return err
	}
	return fill(doc, block)
}

func (w *workspace) movedAway(at *place) bool {
	return slices.ContainsFunc(w.places, func(other *place) bool { return other.now != nil && other.now.Source == at.path })
}

func fill(doc *text.Document, block reply.Block) error {
	if block.Short != nil && block.Short.Missing == 0 {
		return errShort
	}
	if block.CRLF {
		doc.UseCRLF()
	}
	return doc.Replace(text.Match{}, text.Edit{Replacement: block.Replacement, DropFinalNewline: block.DropFinalNewline})
}

// addToExisting handles an empty target in a file that has lines.
func addToExisting(doc *text.Document, block reply.Block) error {
	isWhole := func(m text.Match) bool { return doc.Starts(m) && doc.Ends(m) && m.Fit < text.Shifted }
	appends := block.AtEnd && !block.DropFinalNewline
	if appends {
		isWhole = doc.Ends
	}
	switch {
	case isTelling(block.Edit, text.TrimEnd) && len(doc.Find(block.Replacement, isWhole)) == 1:
		return errApplied
	case appends:
		return doc.Replace(text.Match{}, block.Edit)
	}
	return errors.New("the file exists, and an empty target never overwrites; give the lines to replace, or those around the place to add to")
}

// mayBeCut reports whether the file bears out the header of a hunk that is short of its counts.
func mayBeCut(doc *text.Document, short *reply.Shortfall, match text.Match) bool {
	return short != nil && doc.HasAfter(match, short.Missing) && (!short.LooksWhole || short.Start == doc.Number(match.First))
}

func explainMiss(doc *text.Document, block reply.Block) error {
	if elsewhere := doc.Find(block.Target, nil); len(elsewhere) > 0 {
		where := "under its @@ line"
		if block.AtEnd {
			where = "at the end of the file"
		}
		return fmt.Errorf("the target matches %s, but not %s, where the hunk says it is; mend the one or the other", listLines(doc, elsewhere), where)
	}
	if len(block.Rivals) > 0 {
		return fmt.Errorf("it has no path of its own, so it belongs to this file; if it is for %s, put that on a line of its own above it. Here %w",
			gitdiff.Quote(block.Rivals[len(block.Rivals)-1]), notFound(doc, block.Target))
	}
	return notFound(doc, block.Target)
}

func notFound(doc *text.Document, target []string) error {
	nearest := doc.Nearest(target)
	if nearest == "" {
		return errors.New("the target is not in the file, nor is any line like it; check the path, and read the file again")
	}
	return fmt.Errorf("the target is not in the file; copy whole lines exactly. The nearest are (- only in the target, + only in the file):\n%s", nearest)
}

func listLines(doc *text.Document, matches []text.Match) string {
	var numbers []string
	for _, match := range matches[:min(len(matches), text.MostMatches-1)] {
		number := strconv.Itoa(doc.Number(match.First))
		if doc.IsNew(match.First) {
			number += " (as an earlier block wrote it)"
		}
		numbers = append(numbers, number)
	}
	if len(matches) == text.MostMatches {
		numbers = append(numbers, "more")
	}
	if last := len(numbers) - 1; last > 0 {
		return "lines " + strings.Join(numbers[:last], ", ") + " and " + numbers[last]
	}
	return "line " + numbers[0]
}
