package dirs

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Git returns the git folder of the work tree at root, and the one that all its work trees share.
// It believes the tree's own pointers, so they must not decide what is opened to a confined command, or written.
func Git(root string) (own, common string) {
	own = filepath.Join(root, ".git")
	own = From(root, strings.TrimPrefix(cmp.Or(lineIn(own), own), "gitdir: "))
	return own, From(own, lineIn(filepath.Join(own, "commondir")))
}

// From returns where path leads from folder.
func From(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

func lineIn(path string) string {
	const longestPath = 4200
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > longestPath {
		return ""
	}
	content, _ := os.ReadFile(path) // if it cannot be read, git says so
	return strings.TrimRight(string(content), "\r\n")
}
