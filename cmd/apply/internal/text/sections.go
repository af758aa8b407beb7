package text

import (
	"iter"
	"slices"
	"strings"
)

// InOrder reports whether line a is b or comes before it.
func (d *Document) InOrder(a, b ID) bool {
	number := d.lines[b].number
	for a != b && a != 0 && d.lines[a].number == number {
		a = d.lines[a].next
	}
	return a == b || a != 0 && d.lines[a].number < number
}

// shortSection is how many lines are scanned sooner than the index is asked.
const shortSection = 200

// section yields heading and what stands under it, through the next line that
// is indented no deeper, which may be its closing brace.
func (d *Document) section(heading ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		depth := d.depth(heading)
		for id := heading; id != 0 && yield(id); id = d.lines[id].next {
			if id != heading && endsSection(d.lines[id].text, depth) {
				return
			}
		}
	}
}

func (d *Document) depth(id ID) int {
	indent, _ := SplitIndent(d.lines[id].text)
	return len(indent)
}

func endsSection(line string, depth int) bool {
	indent, rest := SplitIndent(TrimEnd(line))
	continuesHeading := strings.HasPrefix(rest, ")") || rest == "{"
	return rest != "" && len(indent) <= depth && !continuesHeading
}

// After reports whether a line is one of headings, or comes after one.
func (d *Document) After(headings []ID, id ID) bool {
	return slices.ContainsFunc(headings, func(heading ID) bool { return d.InOrder(heading, id) })
}

// HasBody reports whether lines that are indented deeper stand under heading.
func (d *Document) HasBody(heading ID) bool {
	for id := range d.section(heading) {
		if indent, rest := SplitIndent(TrimEnd(d.lines[id].text)); rest != "" && len(indent) > d.depth(heading) {
			return true
		}
	}
	return false
}

// mostSections bounds the ends that are remembered, since each edit must look at them all.
const mostSections = 2 * MostMatches

// sectionEnd returns the line that ends the section of heading, or 0 if the file does.
func (d *Document) sectionEnd(heading ID) ID {
	end, known := d.sectionEnds[heading]
	if known && !d.lines[end].gone {
		return end
	}
	for end = d.lines[heading].next; end != 0 && !endsSection(d.lines[end].text, d.depth(heading)); {
		end = d.lines[end].next
	}
	if d.sectionEnds == nil || len(d.sectionEnds) == mostSections {
		d.sectionEnds = map[ID]ID{}
	}
	d.sectionEnds[heading] = end
	return end
}

// forgetSections drops the ends that one of some new lines may come before.
func (d *Document) forgetSections(lines []string) {
	for heading := range d.sectionEnds {
		if depth := d.depth(heading); slices.ContainsFunc(lines, func(line string) bool { return endsSection(line, depth) }) {
			delete(d.sectionEnds, heading)
		}
	}
}

// Under returns a test of whether a line is in the section of one of headings.
func (d *Document) Under(headings []ID) func(ID) bool {
	ends := make([]ID, len(headings))
	for i, heading := range headings {
		ends[i] = d.sectionEnd(heading)
	}
	return func(id ID) bool {
		for i, heading := range headings {
			if d.InOrder(heading, id) && (ends[i] == 0 || d.InOrder(id, ends[i])) {
				return true
			}
		}
		return false
	}
}

// FindUnder is Find for matches that start in the section of one of headings.
func (d *Document) FindUnder(headings []ID, target []string, accept func(Match) bool) []Match {
	var starts []ID
	for _, heading := range headings {
		for id := range d.section(heading) {
			if starts = append(starts, id); len(starts) > shortSection {
				under := d.Under(headings)
				return d.Find(target, func(m Match) bool { return under(m.First) && accept(m) })
			}
		}
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	return d.find(target, accept, func(Fit) iter.Seq[ID] { return slices.Values(starts) })
}

// Lookalikes returns up to MostMatches lines that equal line but for the white space around them.
func (d *Document) Lookalikes(line string) []ID {
	var ids []ID
	x := d.indexOf(eachLine)
	for id := range x.lines(x.bucket(hashLine(line))) {
		if !d.lines[id].gone && Trim(d.lines[id].text) == Trim(line) {
			if ids = append(ids, id); len(ids) == MostMatches {
				break
			}
		}
	}
	return ids
}
