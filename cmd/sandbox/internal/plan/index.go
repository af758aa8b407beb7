package plan

import (
	"bytes"
	"io"
	"os"
	"strings"
	"syscall"

	"kumi/lib/gitindex"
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

// submodulesIn returns the paths that an index has as submodules. It reads it with both sizes of hash, and so needs no settings.
func submodulesIn(folder string) (paths []string) {
	isSplit := false
	collect := func(index []byte, all bool) {
		for _, hashSize := range []int{20, 32} {
			gitindex.Each(index, hashSize, func(entry gitindex.Entry) {
				if isSubmodule := entry.Mode()&0o170000 == 0o160000; isSubmodule || all {
					name, _, _ := bytes.Cut(entry.Name, []byte{0})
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
