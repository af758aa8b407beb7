package text

import (
	"iter"
	"math/bits"
)

const (
	// fewCandidates is how many places are checked sooner than another index is built.
	fewCandidates = 32
	widestWindow  = 256
	multiplier    = 0x01000193
)

// window is a kind of index: of each run of width lines, by its last line,
// under a key that is the same for runs which match with that fit.
type window struct {
	width int
	fit   Fit
}

// eachLine serves all fits, and is the only index that most files need.
var eachLine = window{1, Shifted}

func (d *Document) indexOf(w window) *index {
	if d.windows[w] == nil {
		d.windows[w] = newIndex(len(d.lines))
		d.indexWindows(w, 0, 0)
	}
	return d.windows[w]
}

// terms are the parts of a key, for one line or summed over a window.
type terms struct{ hash, indent, filled uint32 }

// roller computes the key of the last lines that it was given.
type roller struct {
	window
	recent []terms
	sum    terms
	count  int
	// oldest is the weight of the line that leaves the window.
	oldest uint32
	// depth is the indentation of the last line that has text.
	depth uint32
}

func newRoller(w window) roller {
	r := roller{window: w, recent: make([]terms, w.width), oldest: 1}
	for range w.width {
		r.oldest *= multiplier
	}
	return r
}

// roll adds a line, and reports whether the window is full. Its width is a power of two.
func (r *roller) roll(line string, hash uint32) (key uint32, full bool) {
	if r.window == eachLine {
		return hash, true
	}
	added := terms{hash: hash}
	if r.fit == Exact {
		added.hash += uint32(len(line))
	}
	if indent, rest := SplitIndent(TrimEnd(line)); rest != "" {
		r.depth = uint32(len(indent))
		added.indent, added.filled = r.depth, 1
	}
	left := &r.recent[r.count&(r.width-1)]
	r.sum.hash = r.sum.hash*multiplier + added.hash - left.hash*r.oldest
	r.sum.indent = r.sum.indent*multiplier + added.indent - left.indent*r.oldest
	r.sum.filled = r.sum.filled*multiplier + added.filled - left.filled*r.oldest
	*left, r.count = added, r.count+1
	indents := r.sum.indent
	if r.fit == Shifted {
		indents -= r.depth * r.sum.filled // only the steps between the lines count
	}
	return r.sum.hash + indents*0x85ebca6b, r.count >= r.width
}

// indexWindows enters each window that reaches into the lines between before and after.
func (d *Document) indexWindows(w window, before, after ID) {
	x, r := d.windows[w], newRoller(w)
	x.latest = append(x.latest, make([]int32, len(d.lines)-len(x.latest))...)
	for i := 1; i < w.width; i++ {
		if before != 0 {
			before = d.lines[before].prev
		}
		if after != 0 {
			after = d.lines[after].next
		}
	}
	for id := d.lines[before].next; id != after; id = d.lines[id].next {
		if key, full := r.roll(d.lines[id].text, d.lines[id].hash); full {
			x.latest[id] = x.add(key, id)
		}
	}
}

func (d *Document) reindex(before, after ID) {
	for w := range d.windows {
		d.indexWindows(w, before, after)
	}
}

// candidates yields every line at which target may start with that fit.
// It looks up the target's rarest line, or in a repetitive file its rarest run of lines.
func (d *Document) candidates(target []string, fit Fit) iter.Seq[ID] {
	var best *bucket
	var ends iter.Seq[ID]
	var offset int
	for _, w := range []window{eachLine, {min(widestWindow, 1<<(bits.Len(uint(len(target)))-1)), fit}} {
		x, r := d.indexOf(w), newRoller(w)
		for i, line := range target {
			if key, full := r.roll(line, hashLine(line)); full && (best == nil || x.bucket(key).count < best.count) {
				best, offset = x.bucket(key), i
				ends = x.lines(best)
			}
		}
		if best.count <= fewCandidates {
			break
		}
	}
	return func(yield func(ID) bool) {
		for id := range ends {
			if !d.lines[id].gone && !yield(d.back(id, offset)) {
				return
			}
		}
	}
}
