package gitdir

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"path"
	"slices"

	"kumi/lib/gitindex"
)

const (
	kindMask   = 0o170000
	folderKind = 0o040000
)

// TakeBack returns the index now, less what was staged between start and end. A path that was staged
// again since stays as it is, and then it is not whole. It returns nil for a split or sparse index.
func TakeBack(start, end, now []byte) (index []byte, whole bool) {
	var sides [3]map[string][]Staged
	for i, content := range [][]byte{start, end, now} {
		read, ok := ReadIndex(content)
		if !ok || read.Shared != "" || slices.ContainsFunc(read.Staged, func(s Staged) bool { return s.Mode&kindMask == folderKind }) {
			return nil, false
		}
		sides[i] = map[string][]Staged{}
		for _, s := range read.Staged { // a path in conflict has several
			sides[i][s.Path] = append(sides[i][s.Path], s)
		}
	}
	before, after, merged := sides[0], sides[1], sides[2]
	whole = true
	for _, side := range sides[:2] {
		for name := range side {
			switch {
			case sameStaged(before[name], after[name]), sameStaged(merged[name], before[name]):
			case sameStaged(merged[name], after[name]):
				merged[name] = before[name]
			default:
				whole = false
			}
		}
	}
	var entries []Staged
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		for folder := path.Dir(name); len(folder) > 1 && merged[name] != nil; folder = path.Dir(folder) {
			if merged[folder] != nil { // which cannot be a file too
				return nil, false
			}
		}
		entries = append(entries, merged[name]...)
	}
	if len(entries) == 0 { // so nothing tells the repository's hash
		return nil, false
	}
	return writeIndex(entries), whole
}

// writeIndex leaves out the extensions, all of which git can do without or make again.
func writeIndex(entries []Staged) []byte {
	version := uint32(2)
	if slices.ContainsFunc(entries, func(s Staged) bool { return s.Flags&gitindex.Extended != 0 }) {
		version = 3
	}
	index := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("DIRC"), version), uint32(len(entries)))
	for _, s := range entries {
		start := len(index)
		index = binary.BigEndian.AppendUint16(append(append(index, s.stat[:]...), s.Object...), uint16(s.Flags))
		if s.Flags&gitindex.Extended != 0 {
			index = binary.BigEndian.AppendUint16(index, uint16(s.Flags>>16))
		}
		index = append(index, s.Path...)
		index = append(index, make([]byte, 8-(len(index)-start)%8)...)
	}
	hash := sha256.New()
	if len(entries[0].Object) == sha1.Size {
		hash = sha1.New()
	}
	hash.Write(index)
	return hash.Sum(index)
}
