package store

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"kumi/lib/term"
)

const visitBuffer = 32 << 10

// visit is a look into one conversation among many.
type visit struct {
	dir     int
	name    string
	entries []string
	// buffer and folder pass from one conversation to the next.
	buffer []byte
	folder *folder
}

// filter decides on a conversation before its files are listed.
type filter func(parent int, name string, buffer []byte) bool

// visitAll gathers what look finds in each conversation that is wanted, or with nil in all. With no
// index to read it must visit each, so it spends as few system calls as it can, on every core.
func visitAll[Found any](wanted filter, look func(*visit) (Found, bool)) ([]Found, error) {
	path, err := root()
	if err != nil {
		return nil, err
	}
	parent, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer parent.Close()
	names, err := parent.Readdirnames(0)
	if err != nil {
		return nil, err
	}
	shares, parentFD := make([][]Found, runtime.NumCPU()), int(parent.Fd())
	var workers sync.WaitGroup
	for worker := range shares {
		workers.Go(func() {
			v := visit{buffer: make([]byte, visitBuffer), folder: newFolder()}
			for i := worker; i < len(names); i += len(shares) {
				if wanted != nil && !wanted(parentFD, names[i], v.buffer) || !v.open(parentFD, names[i]) {
					continue
				}
				if found, ok := look(&v); ok {
					shares[worker] = append(shares[worker], found)
				}
				_ = unix.Close(v.dir)
			}
		})
	}
	workers.Wait()
	return slices.Concat(shares...), nil
}

func (v *visit) open(parent int, name string) bool {
	if strings.HasPrefix(name, ".") {
		return false
	}
	dir, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err == nil {
		v.enter(dir, name)
	} else if !errors.Is(err, unix.ENOTDIR) {
		term.Warn("leaving out %s: %v", name, err)
	}
	return err == nil
}

func (v *visit) enter(dir int, name string) {
	v.dir, v.name, v.entries = dir, name, v.entries[:0]
	for {
		n, err := unix.ReadDirent(dir, v.buffer)
		if err != nil || n <= 0 {
			return
		}
		_, _, v.entries = unix.ParseDirent(v.buffer[:n], -1, v.entries)
	}
}
