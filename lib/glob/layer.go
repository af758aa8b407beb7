package glob

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Layer is one ignore file, which outranks those above it. Nil has no rules.
type Layer struct {
	rules  Rules
	folder string
	above  *Layer
}

// Under adds the content of an ignore file. Folder is what the paths that it judges start with.
func (l *Layer) Under(content []byte, folder string, foldCase bool) *Layer {
	if len(content) == 0 {
		return l
	}
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // what it cannot decode, it replaces
	return &Layer{Parse(string(content), foldCase), folder, l}
}

// Read is Under for the ignore file at path, if there is one. It never waits for a pipe.
func (l *Layer) Read(path, folder string, foldCase bool) (*Layer, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && !info.Mode().IsRegular() {
		return l, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return l, fmt.Errorf("cannot tell what to ignore: %w", err)
	}
	return l.Under(content, folder, foldCase), nil
}

// Judge returns the verdict of the nearest layer that has one.
func (l *Layer) Judge(path string, isFolder bool) Verdict {
	for ; l != nil; l = l.above {
		if verdict := l.rules.Judge(path[len(l.folder):], isFolder); verdict != Unmatched {
			return verdict
		}
	}
	return Unmatched
}
