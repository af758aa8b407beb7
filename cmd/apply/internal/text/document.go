// Package text holds a file as lines, finds targets in it and replaces them.
//
// The lines are a linked list with an index, so an edit costs as much as its
// own lines, however long the file. A line that no edit touches keeps its bytes.
package text

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// ID names a line. Those that the file had at first are named by their number; 0 is before the first and after the last.
type ID = int32

type line struct {
	text       string
	prev, next ID
	// number is where the line was at first, or for a new one, where it was put.
	number int32
	hash   uint32
	end    uint8
	gone   bool
}

var lineEnds = []string{"\n", "\r\n", "\r"}

// Document is the text of one file.
type Document struct {
	form
	lines []line
	// original is how many lines the file had at first.
	original ID
	// raw holds the lines of a legacy file whose bytes differ from their text.
	raw          map[ID]string
	finalNewline bool
	windows      map[window]*index
	words        *index
	// worded is how many lines the index of words has seen.
	worded int
	// sectionEnds spares each hunk under one heading a walk through its section.
	sectionEnds map[ID]ID
}

// Parse reads a file's content. It refuses what is not text.
func Parse(content string) (*Document, error) {
	text, form, err := decode(content)
	if err != nil {
		return nil, err
	}
	count := Count(text)
	if count > MaxLines+1 {
		return nil, fmt.Errorf("the file has more lines than the limit of %d; edit it with another tool", MaxLines)
	}
	d := &Document{form: form, lines: make([]line, 1, count+count/8+64), finalNewline: true, raw: map[ID]string{}, windows: map[window]*index{}}
	for raw, end := range Lines(text) {
		kind := d.lines[d.original].end
		switch end {
		case "":
			d.finalNewline = false
		case "\n":
			kind = 0
		default:
			kind = uint8(3 - len(end))
		}
		d.original = d.insert(d.original, raw, d.original+1, kind)
	}
	return d, nil
}

func (d *Document) insert(after ID, raw string, number int32, end uint8) ID {
	id, text, next := ID(len(d.lines)), raw, d.lines[after].next
	if d.legacy {
		if text = legible(raw); text != raw {
			d.raw[id] = raw
		}
	}
	d.lines = append(d.lines, line{text: text, prev: after, next: next, number: number, hash: hashLine(text), end: end})
	d.lines[after].next, d.lines[next].prev = id, id
	return id
}

func (d *Document) remove(id ID) {
	l := &d.lines[id]
	d.lines[l.prev].next, d.lines[l.next].prev, l.gone = l.next, l.prev, true
}

func (d *Document) bytesOf(id ID) string {
	if d.legacy && d.raw[id] != "" {
		return d.raw[id]
	}
	return d.lines[id].text
}

// UseCRLF sets the line end of a document that has no lines yet.
func (d *Document) UseCRLF() { d.lines[0].end = 1 }

// Emptied removes every line, and keeps the encoding and the line end.
func (d *Document) Emptied() *Document {
	for !d.IsEmpty() {
		d.splice(0, []ID{d.lines[0].prev}, nil)
	}
	d.finalNewline = true
	return d
}

// IsEmpty reports whether the document has no lines.
func (d *Document) IsEmpty() bool { return d.lines[0].next == 0 }

// Content returns the bytes of the file.
func (d *Document) Content() string {
	size := 0
	for i := range d.lines {
		size += len(d.lines[i].text) + 2
	}
	var text strings.Builder
	text.Grow(size)
	for id := d.lines[0].next; id != 0; id = d.lines[id].next {
		text.WriteString(d.bytesOf(id))
		if d.finalNewline || d.lines[id].next != 0 {
			text.WriteString(lineEnds[d.lines[id].end])
		}
	}
	return d.encode(text.String())
}

// Origins returns, for each line, the number that it had at first, or 0 if it is new.
func (d *Document) Origins() []int32 {
	origins := make([]int32, 0, len(d.lines))
	for id := d.lines[0].next; id != 0; id = d.lines[id].next {
		if id <= d.original {
			origins = append(origins, id)
		} else {
			origins = append(origins, 0)
		}
	}
	return origins
}

// Readable returns content as UTF-8 with LFs, for a person to look at.
func Readable(content string) string {
	text, _, _ := decode(content)
	var readable strings.Builder
	for line := range Lines(text) {
		readable.WriteString(legible(line) + "\n")
	}
	return readable.String()
}

// Edit replaces some lines with others.
type Edit struct {
	Target, Replacement []string
	// Kept pairs the context lines of a hunk, which stay as the file has them. It is nil for other blocks.
	Kept []Pair
	// AtEnd says that the target ends the file.
	AtEnd                             bool
	AddFinalNewline, DropFinalNewline bool
}

// Pair is the position of one line in a target and in its replacement.
type Pair struct{ Old, New int }

// Replace makes an edit where its target matched. The zero Match is the end of the file.
func (d *Document) Replace(at Match, edit Edit) error {
	var ids []ID
	var old []string
	letters := alphabet{}
	for id := at.First; len(ids) < len(edit.Target); id = d.lines[id].next {
		ids, old = append(ids, id), append(old, d.lines[id].text)
		if d.legacy {
			letters.learn(d.bytesOf(id))
		}
	}
	lines, err := at.Shift.apply(edit.Replacement)
	if err != nil {
		return err
	}
	for _, pair := range edit.Kept {
		lines[pair.New] = old[pair.Old]
	}
	differences := differ(old, lines, edit.Kept)
	for _, diff := range differences {
		for i := diff.ReplStart; d.legacy && i < diff.ReplEnd; i++ {
			if lines[i], err = letters.spell(lines[i]); err != nil {
				return err
			}
		}
	}
	before, after := d.lines[at.First].prev, d.lines[at.Last].next
	if len(ids) == 0 {
		after = 0
	}
	for _, diff := range differences {
		previous := before
		if diff.Start > 0 {
			previous = ids[diff.Start-1]
		}
		d.splice(previous, ids[diff.Start:diff.End], lines[diff.ReplStart:diff.ReplEnd])
	}
	d.reindex(before, after)
	d.finalNewline = (d.finalNewline || edit.AddFinalNewline) && !edit.DropFinalNewline
	return nil
}

// differ returns the runs of lines that change, so that the others keep their line ends.
func differ(old, lines []string, kept []Pair) (differences []lcs.Diff) {
	if len(kept) == 0 {
		return lcs.DiffLines(old, lines)
	}
	var from Pair
	for _, to := range append(kept[:len(kept):len(kept)], Pair{len(old), len(lines)}) {
		if from != to {
			differences = append(differences, lcs.Diff{Start: from.Old, End: to.Old, ReplStart: from.New, ReplEnd: to.New})
		}
		from = Pair{to.Old + 1, to.New + 1}
	}
	return differences
}

// splice puts lines after previous. Each ends as the line that it replaces did, or as its neighbour does.
func (d *Document) splice(previous ID, removed []ID, lines []string) {
	d.forgetSections(lines)
	model := previous
	if previous == 0 {
		model = d.lines[0].next
	}
	for i, raw := range lines {
		if i < len(removed) {
			model = removed[i]
		}
		previous = d.insert(previous, raw, max(1, d.lines[model].number), d.lines[model].end)
	}
	for _, id := range removed {
		d.lines[0].end = d.lines[id].end // for a file that is emptied and filled again
		d.remove(id)
	}
}
