package plan

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
	"kumi/lib/secret"
)

const (
	// foldersEnding names the file of remembered folders, which lies beside a workspace's caches and so is out of a command's reach.
	foldersEnding = ".folders"
	// worthSaving is how many folders must have been listed anew for that file to be written.
	worthSaving = 32
	// clockTick is more than the step of the clock that gives files their times.
	clockTick = 50 * time.Millisecond
)

// stamp is a file's device, inode and time of change. No command can set that time,
// and a folder gets a new one with each change of its mode or of the names in it.
type stamp [24]byte

func stampOf(stat *unix.Stat_t) (s stamp) {
	binary.NativeEndian.PutUint64(s[0:], uint64(stat.Dev)) //nolint:unconvert // macOS has another type
	binary.NativeEndian.PutUint64(s[8:], stat.Ino)
	binary.NativeEndian.PutUint64(s[16:], uint64(stat.Ctim.Nano()))
	return s
}

// isSettled reports whether any change after now must give another stamp. Some file systems count whole seconds.
func isSettled(stat *unix.Stat_t, now time.Time) bool {
	return stat.Ctim.Nsec != 0 && now.Sub(time.Unix(stat.Ctim.Unix())) > clockTick
}

type remembered struct {
	stamp stamp
	notes string
}

// folders spares a scan the listing of those that have not changed. It keeps only names: a file's content is judged anew each time.
type folders struct {
	file string
	// known is not written during a scan.
	known map[string]remembered

	mutex  sync.Mutex
	met    []string
	listed map[string]remembered
	// exact says, by device, whether its times can be relied on.
	exact map[[8]byte]bool
}

func (f *folders) notes(path string) (string, error) {
	var stat unix.Stat_t
	if was, isKnown := f.known[path]; isKnown && unix.Lstat(path, &stat) == nil && stampOf(&stat) == was.stamp {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.met = append(f.met, path)
		return was.notes, nil
	}
	before := time.Now()
	folder, err := secret.List(path)
	now := remembered{stampOf(&folder.Stat), notesOf(path, folder)}
	if err != nil || !isSettled(&folder.Stat, before) {
		return now.notes, err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	device := [8]byte(now.stamp[:])
	if _, asked := f.exact[device]; !asked {
		f.exact[device] = hasExactTimes(path)
	}
	if f.exact[device] {
		f.listed[path], f.met = now, append(f.met, path)
	}
	return now.notes, nil
}

// checksum covers the program too, since another version may take other names for secret.
func checksum(records []byte) []byte {
	var program unix.Stat_t
	self, _ := os.Executable()
	_ = unix.Stat(self, &program)
	version := stampOf(&program)
	return binary.NativeEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE(version[:]), crc32.IEEETable, records))
}

// loadFolders knows none if the file is missing or damaged.
func loadFolders(file string) *folders {
	f := &folders{file: file, known: map[string]remembered{}, listed: map[string]remembered{}, exact: map[[8]byte]bool{}}
	content, _ := os.ReadFile(file)
	if len(content) < crc32.Size || string(content[:crc32.Size]) != string(checksum(content[crc32.Size:])) {
		return f
	}
	f.known = make(map[string]remembered, len(content)/100)
	for rest := string(content[crc32.Size:]); len(rest) > len(stamp{}); {
		var one remembered
		var path string
		path, rest, _ = strings.Cut(rest[copy(one.stamp[:], rest):], "\x00")
		one.notes, rest, _ = strings.Cut(rest, "\x00")
		f.known[path] = one
	}
	return f
}

// save follows a scan, and keeps the folders that it met.
func (f *folders) save() {
	for path, one := range f.listed {
		f.known[path] = one
	}
	if f.file != "" && len(f.listed) >= worthSaving {
		var records []byte
		for _, path := range f.met {
			one := f.known[path]
			records = append(append(records, one.stamp[:]...), path+"\x00"+one.notes+"\x00"...)
		}
		fresh := fmt.Sprintf("%s.%d", f.file, time.Now().UnixNano())
		if os.WriteFile(fresh, append(checksum(records), records...), dirs.FileMode) != nil || os.Rename(fresh, f.file) != nil {
			_ = os.Remove(fresh) // the next scan lists them again
		}
	}
	f.met = f.met[:0]
	clear(f.listed)
}
