// Package workspace says which folders are the agent's to work in.
package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"kumi/lib/dirs"
	"kumi/lib/exit"
)

// Here returns the enclosing repository, or else the working directory, with no symlinks.
func Here() (string, error) {
	here, err := Folder(".")
	return cmp.Or(dirs.Repository(here), here), err
}

// Folder returns the full path, with no symlinks, of a folder that exists.
func Folder(path string) (string, error) {
	resolved, err := Resolve(path, ".")
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return "", exit.Errorf(exit.Usage, "%s is not a folder; name one that is", path)
	}
	return resolved, nil
}

// Resolve returns the full path, with no symlinks, of something that exists. It takes ~/ as a shell would.
func Resolve(path, base string) (string, error) {
	full, err := Absolute(path, base)
	if err == nil {
		full, err = filepath.EvalSymlinks(full)
	}
	if err != nil {
		return "", exit.Errorf(exit.Usage, "cannot find %s: %w; check the path", path, err)
	}
	return full, nil
}

// Absolute is Resolve that leaves symlinks as they are.
func Absolute(path, base string) (string, error) {
	if path = dirs.Expand(path); !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return filepath.Abs(path)
}

// Holds reports whether path is one of the roots, or within one.
func Holds(roots []string, path string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return dirs.Within(root, path) })
}

// CheckForAuto refuses roots in which a write could reach the user's shell profile, and so get out of the sandbox.
func CheckForAuto(roots []string) error {
	home, _ := Resolve("~", "")
	for _, root := range roots {
		if root == "/" || Holds([]string{root}, home) {
			return exit.Errorf(exit.Usage, "auto mode will not work in %s, which is your home folder or above it; go to a project, or name one with --workspace", root)
		}
	}
	return nil
}
