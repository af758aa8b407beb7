package plan

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"strings"
	"syscall"
)

const mostIndex = 256 << 20

func readIndex(path string) []byte {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	index := make([]byte, min(info.Size(), mostIndex))
	size, _ := io.ReadFull(file, index)
	return index[:size]
}

// indexed is an entry of the index. Its name lasts only for the visit.
type indexed struct {
	name        []byte
	size        int
	isSubmodule bool
}

// eachIndexed reads git's index, of versions 2 to 4. To ask git would run what the repository's settings name.
func eachIndexed(index []byte, hashSize int, visit func(indexed)) {
	const headSize, modeAt, sizeAt, statSize, extended, longName = 12, 24, 36, 40, 0x4000, 0xfff
	if len(index) < headSize {
		return
	}
	version, count, rest := binary.BigEndian.Uint32(index[4:]), binary.BigEndian.Uint32(index[8:]), index[headSize:]
	var name []byte
	for ; count > 0 && len(rest) > statSize+hashSize+4; count-- {
		at, kept := statSize+hashSize+2, 0
		flags := int(binary.BigEndian.Uint16(rest[at-2:]))
		if flags&extended != 0 {
			at += 2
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
		length := flags&longName - kept
		if flags&longName == longName {
			length = bytes.IndexByte(rest[at:], 0)
		}
		if length < 0 || kept < 0 || at+length > len(rest) {
			return
		}
		name = append(name[:kept], rest[at:at+length]...)
		visit(indexed{name, int(binary.BigEndian.Uint32(rest[sizeAt:])), binary.BigEndian.Uint32(rest[modeAt:])&0o170000 == 0o160000})
		if at += length + 1; version != 4 {
			at = (at + 7) &^ 7
		}
		rest = rest[min(at, len(rest)):]
	}
}

// submodulesIn returns the paths that an index has as submodules. It reads it with both sizes of hash, and so needs no settings.
func submodulesIn(folder string) (paths []string) {
	isSplit := false
	collect := func(index []byte, all bool) {
		for _, hashSize := range []int{20, 32} {
			eachIndexed(index, hashSize, func(entry indexed) {
				if entry.isSubmodule || all {
					name, _, _ := bytes.Cut(entry.name, []byte{0})
					paths, isSplit = append(paths, string(name)), isSplit || len(name) == 0
				}
			})
		}
	}
	collect(readIndex(folder+"/index"), false)
	// In a split index, an entry with no name stands for any one of the shared part.
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "sharedindex.") {
			collect(readIndex(folder+"/"+entry.Name()), isSplit)
		}
	}
	return paths
}
