package gitdir

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"kumi/lib/gitindex"
)

// Staged is an entry of the index.
type Staged struct {
	Path, Object string
	Mode         uint32
	Flags        uint32
	// stat is there only to make git fast.
	stat [gitindex.StatSize]byte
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

// longestPath keeps names that share their starts from filling the memory.
const longestPath = 4096

// ReadIndex reads versions 2 to 4, in a repository with either hash. It reports whether it could.
func ReadIndex(index []byte) (read Listed, ok bool) {
	// Nothing in the file names its hash, but under the wrong one the lengths do not add up.
	if read, ok = readEntries(index, sha1.Size); !ok {
		read, ok = readEntries(index, sha256.Size)
	}
	return read, ok
}

func readEntries(index []byte, hashSize int) (read Listed, ok bool) {
	fits := true
	rest, ok := gitindex.Each(index, hashSize, func(e gitindex.Entry) {
		if fits = fits && len(e.Name) <= longestPath; fits {
			read.Staged = append(read.Staged, Staged{string(e.Name), string(e.Object), e.Mode(), e.Flags, [gitindex.StatSize]byte(e.Stat)})
		}
	})
	if !ok || !fits {
		return Listed{}, false
	}
	for len(rest) >= hashSize+8 { // the extensions
		if string(rest[:4]) == "link" {
			read.Shared = "sharedindex." + hex.EncodeToString(rest[8:][:hashSize])
		}
		rest = rest[min(8+int(binary.BigEndian.Uint32(rest[4:])), len(rest)):]
	}
	return read, len(rest) == hashSize
}
