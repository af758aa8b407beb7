package text

import (
	"hash/maphash"
	"iter"
	"math/bits"
)

var seed = maphash.MakeSeed()

// hashLine ignores the white space at both ends.
func hashLine(line string) uint32 { return uint32(maphash.String(seed, Trim(line))) }

// index is a hash table from keys to lines. Nothing is ever removed, and keys
// are not stored: whoever looks up a line checks it.
type index struct {
	buckets []bucket
	entries []entry
	// latest is the entry that holds for each line, in an index of windows.
	latest []int32
}

type bucket struct{ first, last, count int32 }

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
	at := int32(len(x.entries))
	x.entries = append(x.entries, entry{line: id})
	if b.count++; b.first == 0 {
		b.first = at
	} else {
		x.entries[b.last].next = at
	}
	b.last = at
	return at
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
