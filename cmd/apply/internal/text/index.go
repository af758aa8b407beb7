package text

import (
	"hash/maphash"
	"iter"
	"math/bits"
)

var seed = maphash.MakeSeed()

// hashLine ignores the white space at both ends, so one index serves every way of matching.
func hashLine(line string) uint32 { return uint32(maphash.String(seed, Trim(line))) }

// index is a hash table from keys to lines. Nothing is ever removed, and keys
// are not stored: whoever looks up a line checks it.
type index struct {
	buckets []bucket
	entries []entry
	// latest is the entry that holds for each line, in an index of windows.
	latest []int32
}

type bucket struct{ first, count int32 }

type entry struct {
	line ID
	next int32
}

func newIndex(size int) *index {
	return &index{buckets: make([]bucket, 1<<bits.Len(uint(size+1024))), entries: make([]entry, 1, size+size/4+1)}
}

func (x *index) bucket(key uint32) *bucket {
	return &x.buckets[uint64(key*0x9e3779b1)*uint64(len(x.buckets))>>32]
}

func (x *index) add(key uint32, id ID) int32 {
	b := x.bucket(key)
	x.entries = append(x.entries, entry{id, b.first})
	b.first, b.count = int32(len(x.entries)-1), b.count+1
	return b.first
}

func (x *index) lines(b *bucket) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for at := b.first; at != 0; at = x.entries[at].next {
			if id := x.entries[at].line; (x.latest == nil || x.latest[id] == at) && !yield(id) {
				return
			}
		}
	}
}

const (
	// fewCandidates is how many places are checked sooner than a wider window is indexed.
	fewCandidates = 32
	widestWindow  = 256
	multiplier    = 0x01000193
)

// window returns the index of each run of width lines, by its last line.
func (d *Document) window(width int) *index {
	if d.windows[width] == nil {
		d.windows[width] = newIndex(len(d.lines))
		d.indexWindows(width, 0, 0)
	}
	return d.windows[width]
}

// roller hashes the last width of the hashes that it is given.
type roller struct {
	recent      []uint32
	count       int
	key, oldest uint32
}

func newRoller(width int) roller {
	r := roller{recent: make([]uint32, width), oldest: 1}
	for range width {
		r.oldest *= multiplier
	}
	return r
}

// roll adds a line's hash, and reports whether the window is full. Its width is a power of two.
func (r *roller) roll(hash uint32) bool {
	slot := &r.recent[r.count&(len(r.recent)-1)]
	r.key, *slot = r.key*multiplier+hash-*slot*r.oldest, hash
	r.count++
	return r.count >= len(r.recent)
}

// indexWindows enters each window that reaches into the lines between before and after.
func (d *Document) indexWindows(width int, before, after ID) {
	x, r := d.windows[width], newRoller(width)
	x.latest = append(x.latest, make([]int32, len(d.lines)-len(x.latest))...)
	for i := 1; i < width; i++ {
		if before != 0 {
			before = d.lines[before].prev
		}
		if after != 0 {
			after = d.lines[after].next
		}
	}
	for id := d.lines[before].next; id != after; id = d.lines[id].next {
		if r.roll(d.lines[id].hash) {
			x.latest[id] = x.add(r.key, id)
		}
	}
}

func (d *Document) reindex(before, after ID) {
	for width := range d.windows {
		d.indexWindows(width, before, after)
	}
}

// candidates yields every line at which target's line number offset may stand.
// It looks up the target's rarest line, or in a repetitive file its rarest run of lines.
func (d *Document) candidates(target []string) (offset int, lines iter.Seq[ID]) {
	var best *bucket
	for _, width := range []int{1, min(widestWindow, 1<<(bits.Len(uint(len(target)))-1))} {
		x, r := d.window(width), newRoller(width)
		for i, line := range target {
			if !r.roll(hashLine(line)) {
				continue
			}
			if b := x.bucket(r.key); best == nil || b.count < best.count {
				best, offset, lines = b, i, x.lines(b)
			}
		}
		if best.count <= fewCandidates {
			break
		}
	}
	return offset, lines
}
