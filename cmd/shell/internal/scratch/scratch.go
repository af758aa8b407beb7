// Package scratch is a shell's private folder.
//
// A command may empty /tmp, so the folder is made again whenever it is missing.
package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"kumi/lib/dirs"
	"kumi/lib/files"
)

// Dir is the folder's path.
type Dir string

const prefix = "kumi-shell-"

// held keeps the folder locked for as long as this process lives.
var held struct {
	sync.Mutex
	folder *files.Scratch
}

// Name chooses a folder, and does not make it yet. It clears away those of shells that were killed.
func Name() Dir {
	base, err := filepath.Abs(os.TempDir())
	if err != nil {
		base = "/tmp"
	}
	go files.Sweep(base, prefix) // the start does not wait for a crowded folder
	return Dir(files.ScratchName(base, prefix))
}

// Path returns where the file called name is.
func (d Dir) Path(name string) string { return filepath.Join(string(d), name) }

// Open opens a file for writing, as it is or newly made.
func (d Dir) Open(name string) (*os.File, error) {
	held.Lock()
	defer held.Unlock()
	info, err := os.Lstat(string(d))
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(string(d)), dirs.DirMode); err == nil {
			held.folder, err = files.MakeScratch(string(d))
		}
	} else if err == nil && (!info.IsDir() || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid()) {
		err = fmt.Errorf("%s is not a folder that you own", d)
	}
	if err != nil {
		return nil, err
	}
	return os.OpenFile(d.Path(name), os.O_WRONLY|os.O_CREATE, dirs.FileMode)
}

// Write sets a file's content. It writes in place, because ext4 sends a file
// to the disk when it is emptied or renamed over.
func (d Dir) Write(name, content string) error {
	file, err := d.Open(name)
	if err == nil {
		_, err = file.WriteString(content)
		err = errors.Join(err, file.Truncate(int64(len(content))), file.Close())
	}
	if err != nil {
		return fmt.Errorf("%w; free some space, or set TMPDIR to a folder that you can write", err)
	}
	return nil
}

// Remove removes the folder with all that is in it.
func (d Dir) Remove() { _ = os.RemoveAll(string(d)) }
