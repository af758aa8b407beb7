// Package scan lists a folder's files with a stamp that changes when they do.
//
// It runs before every search, so it asks about each file relative to its open
// folder, on all cores, and reads none.
package scan

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
)

// File is a regular file.
type File struct {
	// Path is relative to the folder.
	Path string
	// Stamp is a hash of the path, size, inode, mtime and ctime. No program can set the ctime back.
	Stamp int64
	// Changed is the ctime, in nanoseconds.
	Changed int64
}

// Listing is what a folder holds, in no order.
type Listing struct {
	// batches are joined only on demand, since most searches need just the digest.
	batches [][]File
	// Digest is the sum of the stamps.
	Digest int64
	// Skipped has a line for each thing that could not be looked at.
	Skipped []string
}

// Files returns them all.
func (l Listing) Files() []File { return slices.Concat(l.batches...) }

// share is how many names one goroutine takes at a time.
const share = 256

type scanner struct {
	root          string
	enter, accept func(string) bool
	spare         chan struct{}
	mutex         sync.Mutex
	listing       Listing
}

// Folder lists the files that accept takes, in the folders that enter takes. It leaves out hidden
// names, and follows no symlink: what one leads to is either listed already or not the folder's own.
// A root that does not exist is empty.
func Folder(root string, enter, accept func(path string) bool) (Listing, error) {
	s := scanner{root: root, enter: enter, accept: accept, spare: make(chan struct{}, runtime.GOMAXPROCS(0))}
	if err := s.folder(unix.AT_FDCWD, root, ""); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Listing{}, fmt.Errorf("cannot read the folder %s: %w", root, err)
	}
	slices.Sort(s.listing.Skipped)
	return s.listing, nil
}

func (s *scanner) folder(parent int, name, prefix string) error {
	fd, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	folder := os.NewFile(uintptr(fd), name)
	defer folder.Close()
	var group sync.WaitGroup
	defer group.Wait()
	for {
		names, err := folder.Readdirnames(share)
		if len(names) == 0 {
			if failure, ok := errors.AsType[*fs.PathError](err); ok {
				return failure.Err
			}
			return nil
		}
		s.spread(&group, func() { s.entries(fd, prefix, names) })
	}
}

// spread runs work beside the caller if a core is free.
func (s *scanner) spread(group *sync.WaitGroup, work func()) {
	select {
	case s.spare <- struct{}{}:
		group.Go(func() {
			work()
			<-s.spare
		})
	default:
		work()
	}
}

func (s *scanner) entries(folder int, prefix string, names []string) {
	var group sync.WaitGroup
	defer group.Wait()
	files := make([]File, 0, len(names))
	var digest int64
	var status unix.Stat_t
	for _, name := range names {
		if name[0] == '.' {
			continue
		}
		path := prefix + name
		err := unix.Fstatat(folder, name, &status, unix.AT_SYMLINK_NOFOLLOW)
		switch kind := status.Mode & unix.S_IFMT; {
		case err != nil:
			s.skip(path, err)
		case kind == unix.S_IFDIR && s.enter(path):
			s.spread(&group, func() { s.skip(path, s.folder(folder, name, path+"/")) })
		case kind == unix.S_IFLNK:
			s.skip(path, s.link(path))
		case kind == unix.S_IFREG && s.accept(path):
			file := File{path, stamp(path, status.Size, int64(status.Ino), status.Mtim.Nano(), status.Ctim.Nano()), status.Ctim.Nano()}
			files, digest = append(files, file), digest+file.Stamp
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.listing.batches = append(s.listing.batches, files)
	s.listing.Digest += digest
}

// link says why what a symlink leads to is missing from the listing, if it would be wanted.
func (s *scanner) link(path string) error {
	target, err := filepath.EvalSymlinks(filepath.Join(s.root, path))
	wanted := s.accept
	if info, err := os.Stat(target); err == nil && info.IsDir() {
		wanted = s.enter
	}
	switch {
	case !wanted(path):
		return nil
	case err != nil:
		return errors.New("it is a broken link")
	case !dirs.Within(s.root, target):
		return errors.New("it is a link out of the folder")
	case strings.Contains(target[len(s.root):], "/."):
		return errors.New("it is a link to a hidden file")
	}
	return nil
}

func (s *scanner) skip(path string, err error) {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.listing.Skipped = append(s.listing.Skipped, fmt.Sprintf("skipped %s: %v", path, err))
}

func stamp(path string, numbers ...int64) int64 {
	var hash uint64
	mix := func(value uint64) {
		hash = (hash ^ value) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	for i := range len(path) {
		mix(uint64(path[i]))
	}
	for _, number := range numbers {
		mix(uint64(number))
	}
	return int64(hash | 1)
}

// A file's times move in steps: the kernel's tick, or on FAT and the like whole seconds.
const (
	tick       = 10 * time.Millisecond
	coarseTick = 2 * time.Second
)

// Settle waits until another edit would change the stamp. It reports false, at once, if that would take long.
func (f File) Settle() bool {
	age := time.Since(time.Unix(0, f.Changed))
	if f.Changed%int64(tick) == 0 {
		return age.Abs() > coarseTick
	}
	if age.Abs() < tick {
		time.Sleep(tick - age)
	}
	return true
}
