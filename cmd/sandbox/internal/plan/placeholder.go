package plan

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// shape says what is put in the place of a path that is missing.
type shape int

const (
	asNothing shape = iota
	asFile
	asFolder
	// asFolders makes the whole path, where the others stop at its first missing part.
	asFolders
)

// reserve puts an empty placeholder where a command could make a path: only what exists can be made read-only.
//
// A placeholder is known by its sticky bit, and each sandbox that relies on it
// holds a shared lock. So the last one removes it, even if its maker was killed.
func (p *Plan) reserve(at place, as shape) place {
	if as == asNothing || !p.writable(at.path) {
		return at
	}
	path := at.path
	if at.missing != "" && at.missing != at.path {
		if path = at.missing; as == asFolders {
			p.reserve(p.resolve(filepath.Dir(at.path)), asFolders)
			path = at.path
		}
		as = asFolder
	} else if as == asFolders {
		p.holdAbove(path)
	}
	p.placeHolder(path, as)
	reserved := p.resolve(path)
	if reserved.links = at.links; !reserved.exists() {
		p.forbid(path) // its folder is read-only, which its owner can change
	}
	return reserved
}

func (p *Plan) placeHolder(path string, as shape) {
	for attempt := 0; attempt < 100 && !p.isHeld(path) && !p.hold(path, as); attempt++ {
		time.Sleep(time.Millisecond)
	}
	delete(p.seen, path)
}

func (p *Plan) holdAbove(path string) {
	above := filepath.Dir(path)
	if info := p.lstat(above).info; info != nil && isPlaceholder(info) && p.writable(above) {
		p.holdAbove(above)
		p.placeHolder(above, asFolder)
	}
}

// hold returns false where another sandbox was just removing the placeholder.
func (p *Plan) hold(path string, as shape) bool {
	if as == asFile {
		if made, err := unix.Open(path, unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, unix.S_ISVTX|0o644); err == nil {
			_ = unix.Close(made)
		}
	} else {
		_ = os.Mkdir(path, fs.ModeSticky|0o755)
	}
	before, err := os.Lstat(path)
	if err != nil {
		return unix.Access(filepath.Dir(path), unix.W_OK) != nil
	}
	if !isPlaceholder(before) {
		return true
	}
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	if unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB) == unix.EWOULDBLOCK || !isStill(file) {
		_ = file.Close()
		return false
	}
	p.held = append(p.held, file)
	return true
}

func (p *Plan) isHeld(path string) bool {
	return slices.ContainsFunc(p.held, func(file *os.File) bool { return file.Name() == path })
}

func isPlaceholder(info fs.FileInfo) bool {
	return info.Mode()&fs.ModeSticky != 0 && info.Mode()&0o022 == 0 && isOwn(info)
}

func isOwn(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid() }

func isStill(file *os.File) bool {
	opened, err := file.Stat()
	named, namedErr := os.Lstat(file.Name())
	return err == nil && namedErr == nil && os.SameFile(opened, named)
}

// Close removes the placeholders that no other sandbox needs. One that the user has filled is theirs from then on.
func (p *Plan) Close() {
	for _, file := range slices.Backward(p.held) {
		_ = unix.Flock(int(file.Fd()), unix.LOCK_UN)
		if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil && isStill(file) {
			if info, err := file.Stat(); err == nil && (!info.IsDir() && info.Size() > 0 || os.Remove(file.Name()) != nil) {
				_ = file.Chmod(info.Mode().Perm())
			}
		}
		_ = file.Close()
	}
	p.held = nil
}
