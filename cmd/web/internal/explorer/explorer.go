// Package explorer shows a workspace's files, and none beyond it.
//
// Every path goes through os.Root, so neither .. nor a symlink leads out, even
// one that the agent makes between a check and the read.
package explorer

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"kumi/lib/exit"
)

// mostEntries is how many of one folder are listed.
const mostEntries = 2000

// Workspace is an open one. Close must follow.
type Workspace struct{ *os.Root }

// Open opens the folder.
func Open(dir string) (Workspace, error) {
	root, err := os.OpenRoot(dir)
	return Workspace{root}, err
}

// within takes a full path too, as models write them.
func (w Workspace) within(path string) string {
	if relative, err := filepath.Rel(w.Name(), path); err == nil && filepath.IsAbs(path) {
		return relative
	}
	return cmp.Or(path, ".")
}

func (w Workspace) open(path string) (*os.File, fs.FileInfo, error) {
	file, err := w.OpenFile(w.within(path), os.O_RDONLY|syscall.O_NONBLOCK, 0) // or a named pipe would hang it
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		if _, fromSystem := errors.AsType[syscall.Errno](failed.Err); !fromSystem {
			return nil, nil, exit.Errorf(exit.Usage, "%s leads out of the workspace", path)
		}
		return nil, nil, exit.Errorf(exit.Usage, "%s: %w", path, failed.Err)
	}
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

func (w Workspace) openFile(path string) (*os.File, fs.FileInfo, error) {
	file, info, err := w.open(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, nil, errors.Join(exit.Errorf(exit.Usage, "%s is not a plain file", path), file.Close())
	}
	return file, info, err
}

// Entry is a file or a folder.
type Entry struct {
	Name   string `json:"name"`
	Folder bool   `json:"folder,omitzero"`
	Link   bool   `json:"link,omitzero"`
}

// Listing is a folder's entries, folders first. More counts those that are left out.
type Listing struct {
	Entries []Entry `json:"entries"`
	More    int     `json:"more"`
}

// List leaves out git's own folder.
func (w Workspace) List(path string) (listing Listing, _ error) {
	folder, _, err := w.open(path)
	if err != nil {
		return listing, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(0)
	for _, found := range entries {
		entry := Entry{Name: found.Name(), Folder: found.IsDir(), Link: found.Type()&fs.ModeSymlink != 0}
		if entry.Link {
			target, err := w.Stat(filepath.Join(w.within(path), entry.Name))
			entry.Folder = err == nil && target.IsDir()
		}
		if entry.Name != ".git" {
			listing.Entries = append(listing.Entries, entry)
		}
	}
	return sorted(listing.Entries), err
}

func sorted(entries []Entry) Listing {
	slices.SortFunc(entries, func(a, b Entry) int {
		if a.Folder != b.Folder {
			return map[bool]int{true: -1, false: 1}[a.Folder]
		}
		return cmp.Or(strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), strings.Compare(a.Name, b.Name))
	})
	shown := min(len(entries), mostEntries)
	return Listing{entries[:shown], len(entries) - shown}
}
