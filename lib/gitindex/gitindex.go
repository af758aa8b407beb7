// Package gitindex reads the entries of git's index, of versions 2 to 4.
//
// To ask git would run what the repository's settings name. It reads as git does, by
// the lengths that the entries state, so that nothing which git sees can be hidden from it.
package gitindex

import (
	"bytes"
	"encoding/binary"
)

const (
	headerSize = 12
	// StatSize is that of the ten numbers from stat with which an entry starts.
	StatSize = 40
	// Extended is set among the flags of an entry that has two more bytes of them.
	Extended = 0x4000

	modeAt, sizeAt = 24, 36
	longName       = 0xfff
)

// Entry is one staged path. Its slices last only for the visit.
type Entry struct {
	Name, Stat, Object []byte
	Flags              uint32
}

// Mode returns the kind of file, and its permissions.
func (e Entry) Mode() uint32 { return binary.BigEndian.Uint32(e.Stat[modeAt:]) }

// Size returns the size that the file had when it was staged.
func (e Entry) Size() int { return int(binary.BigEndian.Uint32(e.Stat[sizeAt:])) }

// Each visits the entries, up to one that cannot be read. It returns what follows the
// last, and whether all was well formed. Nothing in the file names the size of its hash.
func Each(index []byte, hashSize int, visit func(Entry)) (rest []byte, ok bool) {
	if len(index) < headerSize {
		return nil, false
	}
	version, count := binary.BigEndian.Uint32(index[4:]), binary.BigEndian.Uint32(index[8:])
	rest, ok = index[headerSize:], string(index[:4]) == "DIRC" && 2 <= version && version <= 4
	var name []byte
	for range count {
		at, kept := StatSize+hashSize+2, 0
		if len(rest) <= at+2 {
			return nil, false
		}
		flags := uint32(binary.BigEndian.Uint16(rest[at-2:]))
		if flags&Extended != 0 {
			flags, at = flags|uint32(binary.BigEndian.Uint16(rest[at:]))<<16, at+2
		}
		if version == 4 { // a name starts with how much of the one before it is dropped
			dropped := int(rest[at] & 0x7f)
			for ; rest[at]&0x80 != 0 && at+1 < len(rest) && dropped <= len(name); at++ {
				dropped = (dropped+1)<<7 | int(rest[at+1]&0x7f)
			}
			if at++; len(name) > 0 {
				kept = len(name) - dropped
			}
		}
		length := int(flags&longName) - kept
		if flags&longName == longName {
			length = bytes.IndexByte(rest[at:], 0)
		}
		if length < 0 || kept < 0 || at+length > len(rest) {
			return nil, false
		}
		ok = ok && bytes.IndexByte(rest[at:], 0) == length
		name = append(name[:kept], rest[at:at+length]...)
		visit(Entry{name, rest[:StatSize], rest[StatSize:][:hashSize], flags})
		if at += length + 1; version != 4 {
			at = (at + 7) &^ 7
		}
		rest = rest[min(at, len(rest)):]
	}
	return rest, ok
}
