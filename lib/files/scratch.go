package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
)

// scratchDigits end a scratch folder's name. No person would choose so many.
const scratchDigits = 15

// Scratch is a private folder. It is locked while its process lives, so a later run can tell one that a kill has left.
type Scratch struct {
	Path string
	lock *os.File
}

// NewScratch makes a folder in parent, or with none in TMPDIR, and sweeps its like there. Remove must follow.
func NewScratch(parent, prefix string) (*Scratch, error) {
	parent = cmp.Or(parent, os.TempDir())
	Sweep(parent, prefix)
	return MakeScratch(ScratchName(parent, prefix))
}

// ScratchName chooses a path for MakeScratch.
func ScratchName(parent, prefix string) string {
	return filepath.Join(parent, fmt.Sprintf("%s%0*d", prefix, scratchDigits, rand.Int64N(1e15)))
}

// MakeScratch makes the folder at path, which must not exist.
func MakeScratch(path string) (*Scratch, error) {
	for {
		if err := os.Mkdir(path, dirs.DirMode); err != nil {
			return nil, err
		}
		lock, err := os.Open(path)
		if err == nil {
			_ = unix.Flock(int(lock.Fd()), unix.LOCK_EX) // where there are no locks, nothing is swept
			if _, err = os.Lstat(path); err == nil {
				return &Scratch{path, lock}, nil
			}
			_ = lock.Close()
		}
		// Another run may have swept it before it was locked.
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
}

// Remove removes the folder with all that is in it. What it cannot remove is left to a later run.
func (s *Scratch) Remove() {
	_, _ = os.RemoveAll(s.Path), s.lock.Close()
}

var swept sync.Map

// Sweep removes this user's scratch folders that no process holds. It looks once in a process's life.
func Sweep(parent, prefix string) {
	if _, done := swept.LoadOrStore([2]string{parent, prefix}, true); done {
		return
	}
	folder, err := os.Open(parent)
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		if digits, found := strings.CutPrefix(name, prefix); !found || len(digits) != scratchDigits || strings.Trim(digits, "0123456789") != "" {
			continue
		}
		path := filepath.Join(parent, name)
		if info, err := os.Lstat(path); err != nil || !info.IsDir() || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
			continue
		}
		if lock, err := TryLock(path); err == nil {
			(&Scratch{path, lock}).Remove()
		}
	}
}
