package tree

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"kumi/lib/dirs"
)

// prefixOf returns the way from the top of its repository to dir, or nothing outside one.
func prefixOf(dir string) string {
	if top := dirs.Repository(dir); (top == "" || top == dir) && os.Getenv("GIT_DIR") == "" {
		return "" // git would take as long as all the rest
	}
	git := exec.Command("git", "rev-parse", "--show-prefix")
	git.Dir = dir
	prefix, _ := git.Output()
	return strings.TrimSuffix(string(prefix), "\n")
}

// findPrefix is for git apply in the working folder or, if the root is not below that, in the root.
// Git reads a diff's paths from the repository's top, and passes over those outside its folder in silence.
func (t *Tree) findPrefix() string {
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	if down, err := filepath.Rel(here, t.dir); err == nil && down != "." && filepath.IsLocal(down) {
		return prefixOf(here) + down + "/"
	}
	return prefixOf(t.dir)
}

// FromTop takes the DiffPrefix off a path, unless the root has a folder of that name.
func (t *Tree) FromTop(path string) string {
	if first, _, nested := strings.Cut(path, "/"); nested {
		if _, err := t.root.Lstat(first); err != nil {
			return strings.TrimPrefix(path, t.DiffPrefix())
		}
	}
	return path
}
