package tree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"kumi/lib/files"
	"kumi/lib/term"
)

// inode names a folder however its path is spelt.
type inode struct{ device, number uint64 }

// lockFolder waits for a folder, unless this process has it already.
func (t *Tree) lockFolder(ctx context.Context, dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	stat := info.Sys().(*syscall.Stat_t)
	id := inode{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is signed on macOS
	if t.locks[id] != nil {
		return nil
	}
	hint := time.AfterFunc(2*time.Second, func() { term.Warn("waiting for another program that has locked %s", dir) })
	defer hint.Stop()
	lock, err := files.Lock(ctx, dir)
	if err == nil {
		t.locks[id] = lock
	}
	return err
}

// lockFolders shuts out runs on other roots that hold the same files. Each run takes
// its root first and the folders below in the order of their paths, so none can wait in a ring.
func (t *Tree) lockFolders(ctx context.Context, j journal) error {
	var dirs []string
	for _, e := range j.Entries {
		dirs = append(dirs, filepath.Dir(t.absolute(string(e.Path))))
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		if err := t.lockFolder(ctx, dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot lock %s: %w", dir, cause(err))
		}
	}
	return nil
}

// unlockFolders gives up all but the root.
func (t *Tree) unlockFolders() {
	for id, lock := range t.locks {
		if lock.Name() != t.dir {
			_ = lock.Close() // nothing was written to it
			delete(t.locks, id)
		}
	}
}
