package gitdir

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
)

// Staged is an entry of the index.
type Staged struct {
	Path, Object string
	Mode         uint32
	Flags        uint32
	// stat is there only to make git fast.
	stat [statSize]byte
}

func sameStaged(a, b []Staged) bool {
	return slices.EqualFunc(a, b, func(a, b Staged) bool {
		a.stat = b.stat
		return a == b
	})
}

// StageTheSame reports whether two indexes differ only as git status makes them.
func StageTheSame(a, b []byte) bool {
	one, okA := ReadIndex(a)
	other, okB := ReadIndex(b)
	return okA && okB && one.Shared == other.Shared && sameStaged(one.Staged, other.Staged)
}

// Listed is what an index holds.
type Listed struct {
	Staged []Staged
	// Shared is the file that has the other entries, if the index is split.
	Shared string
}

const (
	headerSize = 12
	// An entry starts with ten numbers from stat, of which the mode is the seventh.
	statSize, modeAt = 40, 24

	extendedFlag = 0x4000
	lengthMask   = 0x0fff
	longestPath  = 4096
)

// ReadIndex reads versions 2 to 4, in a repository with either hash. It reports whether it could.
func ReadIndex(index []byte) (read Listed, ok bool) {
	if len(index) < headerSize || string(index[:4]) != "DIRC" {
		return read, false
	}
	// Nothing in the file names its hash, but under the wrong one the lengths do not add up.
	if read, ok = readEntries(index, sha1.Size); !ok {
		read, ok = readEntries(index, sha256.Size)
	}
	return read, ok
}

func readEntries(index []byte, hashSize int) (read Listed, ok bool) {
	version, count := binary.BigEndian.Uint32(index[4:]), binary.BigEndian.Uint32(index[8:])
	rest, previous := index[headerSize:], ""
	read.Staged = make([]Staged, 0, min(int(count), len(rest)/64))
	for range count {
		at := statSize + hashSize + 2
		if len(rest) < at+2 {
			return Listed{}, false
		}
		flags := uint32(binary.BigEndian.Uint16(rest[at-2:]))
		if flags&extendedFlag != 0 {
			flags, at = flags|uint32(binary.BigEndian.Uint16(rest[at:]))<<16, at+2
		}
		shared := ""
		if version == 4 {
			dropped, size := offset(rest[at:])
			if size == 0 || dropped > len(previous) {
				return Listed{}, false
			}
			shared, at = previous[:len(previous)-dropped], at+size
		}
		length := bytes.IndexByte(rest[at:], 0)
		if length < 0 || len(shared)+length > longestPath || min(len(shared)+length, lengthMask) != int(flags&lengthMask) {
			return Listed{}, false
		}
		previous = shared + string(rest[at:at+length])
		read.Staged = append(read.Staged, Staged{previous, string(rest[statSize:][:hashSize]), binary.BigEndian.Uint32(rest[modeAt:]), flags, [statSize]byte(rest)})
		if at += length + 1; version != 4 {
			at = (at + 7) &^ 7
		}
		rest = rest[min(at, len(rest)):]
	}
	for len(rest) >= hashSize+8 { // the extensions
		if string(rest[:4]) == "link" {
			read.Shared = "sharedindex." + hex.EncodeToString(rest[8:][:hashSize])
		}
		rest = rest[min(8+int(binary.BigEndian.Uint32(rest[4:])), len(rest)):]
	}
	return read, len(rest) == hashSize && 2 <= version && version <= 4
}

// offset reads git's own kind of varint. Its size is 0 if there is none.
func offset(data []byte) (value, size int) {
	for i, b := range data[:min(len(data), 4)] {
		if value = value<<7 | int(b&0x7f); b < 0x80 {
			return value, i + 1
		}
		value++
	}
	return 0, 0
}
