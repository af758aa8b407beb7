package text

import (
	"fmt"
	"iter"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	// votesEach bounds the search: a line or word that is in many places votes for only so many.
	votesEach   = 24
	mostWords   = 64
	mostShown   = 40
	longestLine = 300
)

// Nearest shows the lines that are most like a target which does not match,
// and how they differ. It returns nothing if no line is like it.
func (d *Document) Nearest(target []string) string {
	id, offset := d.likeliest(target)
	if id == 0 {
		return ""
	}
	// The window has slack, because the target may have left lines out.
	slack := min(len(target)-1, 8)
	for range offset + slack {
		if d.lines[id].prev != 0 {
			id = d.lines[id].prev
		}
	}
	var ids []ID
	for ; id != 0 && len(ids) < len(target)+2*slack; id = d.lines[id].next {
		ids = append(ids, id)
	}
	return d.compare(target, ids)
}

// likeliest returns a line of the file and the line of the target that it stands for.
// Each of the target's lines, or failing that its words, votes for where the target would start.
func (d *Document) likeliest(target []string) (best ID, offset int) {
	votes, most := map[int]float64{}, 0.0
	vote := func(x *index, key uint32, i int, holds func(line string) bool) {
		b, cast := x.bucket(key), 0
		for id := range x.lines(b) {
			if cast++; cast > votesEach {
				break
			}
			if d.lines[id].gone || !holds(d.lines[id].text) {
				continue
			}
			start := d.Number(id) - i
			if votes[start] += 1 + 1/float64(b.count); votes[start] > most {
				best, offset, most = id, i, votes[start]
			}
		}
	}
	rare := false
	for i, line := range target {
		if x, key := d.indexOf(eachLine), hashLine(line); !IsBlank(line) {
			before := most
			vote(x, key, i, func(have string) bool { return Trim(have) == Trim(line) })
			rare = rare || most > before && x.bucket(key).count <= votesEach
		}
	}
	if rare {
		return best, offset
	}
	asked := 0
	for i, line := range target {
		for word := range words(line) {
			if asked++; asked > mostWords {
				return best, offset
			}
			vote(d.wordIndex(), hashLine(word), i, func(have string) bool { return strings.Contains(have[:min(len(have), 4096)], word) })
		}
	}
	return best, offset
}

func words(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= len(line); i++ {
			if i < len(line) && (line[i] >= 0x80 || line[i] == '_' || line[i]-'0' < 10 || line[i]|0x20-'a' < 26) {
				continue
			}
			if i > start && !yield(line[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

func (d *Document) wordIndex() *index {
	if d.words == nil {
		d.words = newIndex(2 * len(d.lines))
	}
	for ; d.worded < len(d.lines); d.worded++ {
		line := d.lines[d.worded].text
		for word := range words(line[:min(len(line), 4096)]) {
			if key := hashLine(word); d.words.bucket(key).count < votesEach {
				d.words.add(key, ID(d.worded))
			}
		}
	}
	return d.words
}

// row is one line of a comparison: of the file, of the target, or of both.
type row struct {
	mark byte
	id   ID
	text string
}

// compare lines up a target with a part of the file.
func (d *Document) compare(target []string, ids []ID) string {
	wanted, had := make([]string, len(target)), make([]string, len(ids))
	for i, line := range target {
		wanted[i] = Trim(line)
	}
	for i, id := range ids {
		had[i] = Trim(d.lines[id].text)
	}
	var rows []row
	var at Pair
	onlySpace := true
	for _, diff := range append(lcs.DiffLines(wanted, had), lcs.Diff{Start: len(wanted), End: len(wanted), ReplStart: len(had), ReplEnd: len(had)}) {
		for ; at.Old < diff.Start; at.Old, at.New = at.Old+1, at.New+1 {
			if id := ids[at.New]; TrimEnd(d.lines[id].text) == TrimEnd(target[at.Old]) {
				rows = append(rows, row{' ', id, d.lines[id].text})
			} else {
				rows = append(rows, row{'-', 0, target[at.Old]}, row{'+', id, d.lines[id].text})
			}
		}
		extra, missing := ids[diff.ReplStart:diff.ReplEnd], target[diff.Start:diff.End]
		if diff.Start == 0 && diff.End < len(target) { // the slack is no difference
			extra = extra[max(0, len(extra)-len(missing)):]
		} else if diff.Start > 0 && diff.End == len(target) {
			extra = extra[:min(len(extra), len(missing))]
		}
		for _, line := range missing {
			rows = append(rows, row{'-', 0, line})
		}
		for _, id := range extra {
			rows = append(rows, row{'+', id, d.lines[id].text})
		}
		onlySpace = onlySpace && len(missing)+len(extra) == 0
		at = Pair{diff.End, diff.ReplEnd}
	}
	if onlySpace {
		return d.show(rows) + "\nThey differ only in indentation; use the file's own tabs or spaces."
	}
	return d.show(rows)
}

// show leaves out the equal lines that are far from any difference.
func (d *Document) show(rows []row) string {
	var shown []string
	for i, r := range rows {
		near := false
		for _, other := range rows[max(0, i-2):min(len(rows), i+3)] {
			near = near || other.mark != ' '
		}
		number := ""
		switch {
		case len(shown) >= mostShown:
			return strings.Join(append(shown, "       … and more"), "\n")
		case !near:
			if len(shown) == 0 || shown[len(shown)-1] != "       …" {
				shown = append(shown, "       …")
			}
			continue
		case d.IsNew(r.id):
			number = "new"
		case r.id != 0:
			number = fmt.Sprint(r.id)
		}
		if len(r.text) > longestLine {
			r.text = strings.ToValidUTF8(r.text[:longestLine], "") + "…"
		}
		shown = append(shown, fmt.Sprintf("%6s %c%s", number, r.mark, r.text))
	}
	return strings.Join(shown, "\n")
}
