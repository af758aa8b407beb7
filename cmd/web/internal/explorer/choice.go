package explorer

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/workspace"
)

// Choices are the workspaces that may be explored: web's own, a session's, or one that the user has chosen. It is safe for concurrent use.
type Choices struct{ dirs sync.Map }

// Add admits a folder, by its full path.
func (c *Choices) Add(dir string) { c.dirs.Store(dir, true) }

// Check refuses any other.
func (c *Choices) Check(dir string) error {
	if _, chosen := c.dirs.Load(dir); !chosen {
		return exit.Errorf(exit.Usage, "%.200q is no workspace; choose it as one first", dir)
	}
	return nil
}

// Open opens one of them.
func (c *Choices) Open(dir string) (Workspace, error) {
	if err := c.Check(dir); err != nil {
		return Workspace{}, err
	}
	return Open(dir)
}

// Place is a folder that could be a workspace.
type Place struct {
	Path string `json:"path"`
	// Wide is set if it holds the user's home.
	Wide bool `json:"wide"`
}

// Find returns the folder at a path, which may start with ~.
func Find(path string) (Place, error) {
	path = dirs.Expand(path)
	folder, err := workspace.Open(path)
	if err != nil {
		return Place{}, exit.Errorf(exit.Usage, "%.200s is not a folder; name one that is", cmp.Or(path, "the working directory"))
	}
	return Place{folder.Dir, folder.Unfit != nil}, nil
}

// Folders names the folders in it that are not hidden, and no files, for choosing a workspace.
func (p Place) Folders() (Listing, error) {
	entries, err := os.ReadDir(p.Path)
	var folders []Entry
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || entry.Type().IsRegular() {
			continue
		}
		if info, err := os.Stat(filepath.Join(p.Path, entry.Name())); err == nil && info.IsDir() {
			folders = append(folders, Entry{Name: entry.Name(), Folder: true})
		}
	}
	return sorted(folders), err
}
