package secret

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"

	"kumi/lib/dirs"
)

// IsStaged reports whether the repository at top has a file as it is now.
func IsStaged(top, file string) bool {
	content, err := Read(file)
	return err == nil && new(repositories).tracks(top, content)
}

// repositories keeps the index that was read last.
type repositories struct {
	top   string
	index []byte
}

// tracks reports whether git holds this very content, so that `git show` would
// print it anyway. It goes by the content's hash, not by the file's name: a
// confined command can add any name to the index, but not the hash of what it cannot read.
func (r *repositories) tracks(top string, content []byte) bool {
	if r.top != top {
		r.top, r.index = top, indexOf(top)
	}
	holds := func(content []byte) bool {
		blob := fmt.Appendf(nil, "blob %d\x00%s", len(content), content)
		short, long := sha1.Sum(blob), sha256.Sum256(blob)
		return bytes.Contains(r.index, short[:]) || bytes.Contains(r.index, long[:])
	}
	return holds(content) || bytes.Contains(content, []byte("\r\n")) && holds(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
}

func indexOf(top string) []byte {
	folder, _ := dirs.Git(top)
	index, _ := read(folder+"/index", 256<<20) // with none, nothing is tracked
	return index
}
