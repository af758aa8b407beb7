// Package tree reads and changes the files under one root, all or nothing.
//
// Paths are resolved and judged first, so that a refusal can say why. Every
// read and write then goes through os.Root, which holds even if a folder is
// swapped for a symlink in between.
package tree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"unicode"

	"kumi/lib/dirs"
	"kumi/lib/exit"
)

// MaxSize is the most bytes that a file may have.
const MaxSize = 64 << 20

// Tree is a root that this process has locked.
type Tree struct {
	// dir is absolute and has no symlinks.
	dir  string
	root *os.Root
	// locks holds the root, and during a commit the folders that it changes.
	locks map[inode]*os.File
	// DiffPrefix returns what git apply needs before a path.
	DiffPrefix func() string
}

// Dir returns the root's full path.
func (t *Tree) Dir() string { return t.dir }

// NotAllowed is the error for a path that a reply may not use.
type NotAllowed string

func (e NotAllowed) Error() string { return string(e) }

const (
	errOutside = NotAllowed("the path leaves the root; give one inside it, relative to it")
	errGit     = NotAllowed("the path enters .git; leave git's own files to git")
)

// Open waits for the lock on dir.
func Open(ctx context.Context, dir string) (*Tree, error) {
	t := &Tree{locks: map[inode]*os.File{}}
	t.DiffPrefix = sync.OnceValue(t.findPrefix)
	var err error
	if t.dir, err = filepath.Abs(dir); err == nil {
		t.dir, err = filepath.EvalSymlinks(t.dir)
	}
	if err == nil {
		t.root, err = os.OpenRoot(t.dir)
	}
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "cannot open the root %s: %w; give --root a folder", dir, cause(err))
	}
	if err := t.lockFolder(ctx, t.dir); err != nil {
		return nil, errors.Join(err, t.root.Close())
	}
	return t, nil
}

// Close gives up the locks.
func (t *Tree) Close() error {
	err := t.root.Close()
	for _, lock := range t.locks {
		err = errors.Join(err, lock.Close())
	}
	return err
}

// cause strips an error of the call and the path, which may be that of a staged file.
func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}

func (t *Tree) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(t.dir, name)
}

// Has reports whether name is something other than a folder.
func (t *Tree) Has(name string) bool {
	info, err := os.Lstat(t.absolute(name))
	return err == nil && !info.IsDir()
}

// IsLink reports whether name is a symlink.
func (t *Tree) IsLink(name string) bool {
	info, err := os.Lstat(t.absolute(name))
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// Resolve returns the one path, relative to the root and free of symlinks, of a file that need not exist.
func (t *Tree) Resolve(name string) (string, error) {
	switch {
	case name == "" || strings.HasSuffix(name, "/") || strings.ContainsRune(name, 0):
		return "", NotAllowed("the path names no file; give a file's path")
	case strings.HasPrefix(name, "~/"):
		return "", errOutside
	case namesGit(t.absolute(name)):
		return "", errGit
	}
	existing, missing := t.absolute(name), ""
	for {
		_, err := os.Lstat(existing)
		if err == nil {
			break
		}
		if !errors.Is(err, fs.ErrNotExist) || len(filepath.Base(existing)) > 255 {
			return "", judge(err, t.isInside(existing))
		}
		existing, missing = filepath.Dir(existing), filepath.Join(filepath.Base(existing), missing)
	}
	existing, err := filepath.EvalSymlinks(existing)
	if err != nil {
		return "", NotAllowed("the path goes through a symlink that leads nowhere; name the file itself")
	}
	resolved := filepath.Join(existing, missing)
	switch {
	case !t.isInside(resolved):
		return "", errOutside
	case namesGit(resolved) || t.inRepository(existing):
		return "", errGit
	}
	return filepath.Rel(t.dir, resolved)
}

func (t *Tree) isInside(path string) bool { return dirs.Within(t.dir, path) }

// judge tells a bad path from a fault of the machine.
func judge(err error, inside bool) error {
	switch {
	case !inside:
		return errOutside
	case errors.Is(err, syscall.ENOTDIR):
		return NotAllowed("a part of the path is a file, not a folder; choose another path")
	case errors.Is(err, syscall.ENAMETOOLONG), errors.Is(err, fs.ErrNotExist):
		return NotAllowed("the path is too long; choose another")
	case errors.Is(err, syscall.ELOOP):
		return NotAllowed("the path goes through a loop of symlinks; name the file itself")
	}
	return cause(err)
}

// namesGit also knows the spellings that macOS and Windows file systems take for .git.
func namesGit(path string) bool {
	for part := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
		part = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Cf, r) {
				return -1
			}
			return unicode.ToLower(r)
		}, part)
		part, _, _ = strings.Cut(part, ":")
		if part = strings.TrimRight(part, ". "); part == ".git" || part == "git~1" {
			return true
		}
	}
	return false
}

// inRepository finds git's own folder under another name, to which a .git file or symlink may lead.
func (t *Tree) inRepository(path string) bool {
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(path, name))
		return err == nil
	}
	for ; len(path) >= len(t.dir) && path != "/"; path = filepath.Dir(path) {
		if has("HEAD") && has("objects") && has("refs") {
			return true
		}
	}
	return false
}

// File is the content of a file and what is known about it.
type File struct {
	Content string
	Mode    fs.FileMode
	// Info is that of the file whose owner and attributes this one has. It is nil for a new file.
	Info fs.FileInfo
	// Source is the path that Info is of.
	Source string
}

// Read returns the file at a resolved path, or nil if there is none.
func (t *Tree) Read(path string) (*File, error) {
	info, err := t.root.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, cause(err)
	case !info.Mode().IsRegular():
		return nil, NotAllowed("the path is a folder or a special file; name a plain file")
	case info.Size() > MaxSize:
		return nil, NotAllowed(fmt.Sprintf("the file is larger than the limit of %d MB; edit it with another tool", MaxSize>>20))
	}
	file, err := t.root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, cause(err)
	}
	defer file.Close()
	var content strings.Builder
	content.Grow(int(info.Size()))
	// The file's own WriteTo would make a buffer of 32 KB for each small one.
	if _, err := io.CopyBuffer(&content, struct{ io.Reader }{file}, make([]byte, min(info.Size()+512, 32<<10))); err != nil {
		return nil, cause(err)
	}
	return &File{content.String(), info.Mode(), info, path}, nil
}
