package scan

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/state"
)

// Roots are the folders that a state's paths lie in, and that no symlink leads out of.
type Roots struct {
	inside, outside *os.Root
	outsidePath     string
}

// OpenRoots opens a workspace, and its git folder outside if it has one.
func OpenRoots(workspace, outside string) (*Roots, error) {
	inside, err := os.OpenRoot(workspace + "/") // with the slash, a pipe is refused and not opened
	if err != nil {
		return nil, err
	}
	r := &Roots{inside: inside}
	r.openOutside(outside)
	return r, nil
}

func (r *Roots) openOutside(path string) {
	r.outsidePath = path
	if resolved, err := filepath.EvalSymlinks(path); err == nil && resolved == path {
		r.outside, _ = os.OpenRoot(path + "/") // without it, its paths are missing
	}
}

// Close closes the folders.
func (r *Roots) Close() {
	_ = r.inside.Close()
	if r.outside != nil {
		_ = r.outside.Close()
	}
}

func (r *Roots) locate(path string) (root *os.Root, name string, err error) {
	if !filepath.IsAbs(path) {
		return r.inside, "./" + path, nil
	}
	if r.outside == nil || !state.Within(path, r.outsidePath) {
		return nil, "", fs.ErrNotExist
	}
	return r.outside, "." + strings.TrimPrefix(path, r.outsidePath), nil
}

// Open opens a path of a state for reading, with these flags too.
func (r *Roots) Open(path string, flags int) (*os.File, error) {
	root, name, err := r.locate(path)
	if err != nil {
		return nil, err
	}
	return root.OpenFile(name, flags|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
}

// RemoveAll removes a path of a state, and all below it.
func (r *Roots) RemoveAll(path string) error {
	root, name, err := r.locate(path)
	if err != nil {
		return err
	}
	return root.RemoveAll(name)
}

// Chmod sets the mode of a folder, even of one that its owner may not open.
func (r *Roots) Chmod(path string, mode uint32) error {
	folder, err := r.Open(path, unix.O_DIRECTORY)
	if errors.Is(err, fs.ErrPermission) {
		root, name, _ := r.locate(path)
		if err = root.Chmod(name, 0o700); err == nil {
			folder, err = r.Open(path, unix.O_DIRECTORY)
		}
	}
	if err != nil {
		return err
	}
	defer folder.Close()
	return unix.Fchmod(int(folder.Fd()), mode)
}

// read returns the content of a regular file, or nothing. What it is used for can only leave more covered if it fails.
func (r *Roots) read(path string, most int64) []byte {
	file, err := r.Open(path, os.O_RDONLY)
	if err != nil {
		return nil
	}
	return contentOf(file, most)
}

// readUsers is read for a file that is not in the workspace, and so is the user's own.
func readUsers(path string, most int64) []byte {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	if err != nil {
		return nil
	}
	return contentOf(file, most)
}

func contentOf(file *os.File, most int64) []byte {
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > most {
		return nil
	}
	content := make([]byte, info.Size())
	size, _ := io.ReadFull(file, content)
	return content[:size]
}

// OpenAt opens one name in a folder, unless it is a symlink.
func OpenAt(folder *os.File, name string, flags int) (*os.File, error) {
	if flags&(unix.O_DIRECTORY|unix.O_EXCL) == 0 { // it may be a pipe; for the others, Go would poll in vain
		flags |= unix.O_NONBLOCK
	}
	for {
		fd, err := unix.Openat(int(folder.Fd()), name, flags|unix.O_NOFOLLOW|unix.O_NOCTTY|unix.O_CLOEXEC, 0o600)
		switch err {
		case nil:
			return os.NewFile(uintptr(fd), name), nil
		case unix.EINTR:
		default:
			return nil, err
		}
	}
}

// StatAt describes one name in a folder, and not what it may link to.
func StatAt(folder *os.File, name string, stat *unix.Stat_t) error {
	for {
		if err := unix.Fstatat(int(folder.Fd()), name, stat, unix.AT_SYMLINK_NOFOLLOW); err != unix.EINTR { //nolint:errorlint // it is a bare number
			return err
		}
	}
}
