// Package files reads, replaces and locks the files that kumi stores.
package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
)

// Replace writes path by write-then-rename, and makes its folder if need be.
// A file that exists keeps its mode, and a symlink stays one.
func Replace(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file, or a link to one; it is left as it is", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), dirs.DirMode); err != nil {
		return err
	}
	return Write(path, content, dirs.FileMode)
}

// RenameToFree moves a file to the first free path of STEM.EXT, STEM-2.EXT and so on, and returns that.
func RenameToFree(from, stem, extension string) (string, error) {
	for path, n := stem+extension, 2; ; path, n = fmt.Sprint(stem, "-", n, extension), n+1 {
		// A link shows the file whole or not at all. Where there are none, as on exFAT, an empty file holds the name first.
		if os.Link(from, path) == nil {
			return path, os.Remove(from)
		}
		held, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, dirs.FileMode)
		if err == nil {
			return path, errors.Join(held.Close(), os.Rename(from, path))
		} else if !errors.Is(err, os.ErrExist) {
			return "", err
		}
	}
}

// ErrBusy means that another process holds a lock.
var ErrBusy = errors.New("locked by another process")

// TryLock locks a folder or file that exists, or returns ErrBusy. The lock
// lasts until the result is closed or the process dies. Locking a folder
// itself leaves no lock file for cp, git or a crash to trip over.
func TryLock(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if err == nil {
		return file, nil
	}
	_ = file.Close()
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, ErrBusy
	}
	return nil, &os.PathError{Op: "lock", Path: path, Err: err}
}

// Lock is TryLock that waits. It polls, because a blocked flock cannot be cancelled.
func Lock(ctx context.Context, path string) (*os.File, error) {
	for pause := time.Millisecond; ; pause = min(2*pause, 25*time.Millisecond) {
		file, err := TryLock(path)
		if !errors.Is(err, ErrBusy) {
			return file, err
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// Point makes path a symlink to target. As a record of one short value, a
// symlink is replaced whole with no wait for the disk.
func Point(path, target string) error {
	if err := os.MkdirAll(filepath.Dir(path), dirs.DirMode); err != nil {
		return err
	}
	return renameio.Symlink(target, path)
}

// Same reports whether two paths lead to one file.
func Same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// ReadPlain reads a file of at most so many bytes. It never waits for a pipe's writer, nor reads a device.
func ReadPlain(path string, most int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > most {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MB", path, most>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content bytes.Buffer
	content.Grow(int(info.Size()) + bytes.MinRead)
	_, err = content.ReadFrom(io.LimitReader(file, most))
	return content.Bytes(), err
}
