package store

import (
	"encoding/binary"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// folder makes the same of texts that differ only in case, or in how an accent is encoded.
type folder struct {
	caser           cases.Caser
	folded, scratch []byte
}

func newFolder() *folder { return &folder{caser: cases.Fold()} }

// fold returns text that is good until the next call. Unicode's tables are slow,
// so they get only the runs that are not ASCII, each with the letter before it, which may take an accent.
func (f *folder) fold(text []byte) []byte {
	f.folded = f.folded[:0]
	for {
		var start int
		if f.folded, start = appendLower(f.folded, text); start == len(text) {
			return f.folded
		}
		end := start
		for end < len(text) && text[end] >= utf8.RuneSelf {
			end++
		}
		if start > 0 {
			start, f.folded = start-1, f.folded[:len(f.folded)-1]
		}
		f.scratch, _, _ = transform.Append(f.caser, f.scratch[:0], text[start:end]) // folding cannot fail
		if norm.NFC.QuickSpan(f.scratch) < len(f.scratch) {
			f.scratch = norm.NFC.Bytes(f.scratch)
		}
		f.folded, text = append(f.folded, f.scratch...), text[end:]
	}
}

// appendLower appends the ASCII that text starts with in lower case, and returns its size.
func appendLower(to, text []byte) (_ []byte, size int) {
	const each, high = 0x0101010101010101, 0x8080808080808080
	for ; size+8 <= len(text); size += 8 {
		word := binary.LittleEndian.Uint64(text[size:])
		if word&high != 0 {
			break
		}
		// The sums carry into a byte's high bit from A on, and from past Z on.
		capitals := (word + each*(0x80-'A')) &^ (word + each*(0x7f-'Z')) & high
		to = binary.LittleEndian.AppendUint64(to, word|capitals>>2)
	}
	for ; size < len(text) && text[size] < utf8.RuneSelf; size++ {
		letter := text[size]
		if 'A' <= letter && letter <= 'Z' {
			letter += 'a' - 'A'
		}
		to = append(to, letter)
	}
	return to, size
}
