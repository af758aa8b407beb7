package kept

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
	"kumi/lib/term"
)

// journalLife is how long an unfinished run can be resumed.
const journalLife = 7 * 24 * time.Hour

// largeGroup is how many answers to equal records are searched from their start each time.
const largeGroup = 100

// An entry is its state, the size of its value, a checksum of key and value, and the value.
// Enough of the key is there to find it by; the checksum proves the rest.
const (
	sizeAt, tagAt, sumAt, valueAt = 1, 5, 9, 25

	live, spent = '+', '-'
)

// Journal appends a run's answers to a file of its own, and offers those that
// unfinished runs of the same job have left. It holds nothing in memory for the
// first, and 16 bytes each for the second.
type Journal struct {
	dir, prefix string

	mu      sync.Mutex
	own     *os.File
	failed  bool
	earlier []*os.File
	index   []entry
	// passed counts the taken entries at the front of each large group of equal keys.
	passed map[Key]int
}

type entry struct {
	offset int64
	tag    uint32
	file   uint16
	// taken is set once it has answered a record, and asked once a record had its key.
	taken, asked bool
}

// OpenJournal also removes what is too old, of any job.
func OpenJournal(job Key) (*Journal, error) {
	dir, err := dirs.State("resume")
	if err != nil {
		return nil, err
	}
	j := &Journal{dir: dir, prefix: hex.EncodeToString(job[:12]) + "-", passed: map[Key]int{}}
	for _, name := range sweep(dir, journalLife) {
		if strings.HasPrefix(name, j.prefix) && len(j.earlier) < 1<<16 {
			j.load(filepath.Join(dir, name))
		}
	}
	slices.SortFunc(j.index, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.tag, b.tag), cmp.Compare(a.file, b.file), cmp.Compare(a.offset, b.offset))
	})
	return j, nil
}

func (j *Journal) load(path string) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return
	}
	if unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB) != nil { // its run is still going
		_ = file.Close()
		return
	}
	// Counting first spares the index the copies that growing would leave behind.
	count := 0
	scan(file, func(entry) { count++ })
	j.index = slices.Grow(j.index, count)
	scan(file, func(e entry) {
		e.file = uint16(len(j.earlier))
		j.index = append(j.index, e)
	})
	j.earlier = append(j.earlier, file)
}

// scan finds the live entries, up to one that is torn.
func scan(file *os.File, found func(entry)) {
	reader := bufio.NewReaderSize(io.NewSectionReader(file, 0, 1<<62), 64<<10)
	head := make([]byte, valueAt)
	for offset := int64(0); ; {
		if _, err := io.ReadFull(reader, head); err != nil || head[0] != live && head[0] != spent {
			return
		}
		size, err := reader.Discard(int(binary.BigEndian.Uint32(head[sizeAt:])))
		if err != nil {
			return
		}
		if head[0] == live {
			found(entry{offset: offset, tag: binary.BigEndian.Uint32(head[tagAt:]), asked: size == 0}) // no mark outlives a complete run
		}
		offset += int64(valueAt + size)
	}
}

func encode(key Key, value []byte) []byte {
	sum := sha256.New()
	sum.Write(key[:])
	sum.Write(value)
	head := binary.BigEndian.AppendUint32(append(make([]byte, 0, valueAt+sha256.Size+len(value)), live), uint32(len(value)))
	return append(sum.Sum(append(head, key[:sumAt-tagAt]...))[:valueAt], value...)
}

// read returns nil if the entry is another key's, or is damaged.
func (j *Journal) read(e entry, key Key) []byte {
	head := make([]byte, valueAt)
	if _, err := j.earlier[e.file].ReadAt(head, e.offset); err != nil {
		return nil
	}
	value := make([]byte, binary.BigEndian.Uint32(head[sizeAt:]))
	if _, err := j.earlier[e.file].ReadAt(value, e.offset+valueAt); err != nil || !slices.Equal(encode(key, value)[sizeAt:valueAt], head[sizeAt:]) {
		return nil
	}
	return value
}

// near returns the entries that may be those of key.
func (j *Journal) near(key Key) []entry {
	tag := binary.BigEndian.Uint32(key[:])
	first := sort.Search(len(j.index), func(i int) bool { return j.index[i].tag >= tag })
	return j.index[first:sort.Search(len(j.index), func(i int) bool { return j.index[i].tag > tag })]
}

// Has reports whether an earlier run has left an answer or a mark for key.
func (j *Journal) Has(key Key) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.ContainsFunc(j.near(key), func(e entry) bool { return j.read(e, key) != nil })
}

// Mark notes a fact for later runs, and reports whether it is news.
func (j *Journal) Mark(fact Key) bool {
	if j.Has(fact) {
		return false
	}
	j.Put(fact, nil)
	return true
}

// Take returns an earlier answer that suits, or nil. Each is given once, so equal records keep answers of their own.
func (j *Journal) Take(key Key, suits func([]byte) bool) (value []byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	near := j.near(key)
	if len(near) > largeGroup {
		for j.passed[key] < len(near) && near[j.passed[key]].taken {
			j.passed[key]++
		}
		near = near[j.passed[key]:]
	}
	for i := range near {
		e := &near[i]
		if e.asked && value != nil {
			break // an earlier Take has marked the rest
		}
		if e.taken {
			continue
		}
		if found := j.read(*e, key); found != nil {
			if e.asked = true; value == nil && suits(found) {
				value, e.taken = found, true
			}
		}
	}
	return value
}

// Put keeps an answer. A failure does not undo it, so that is only a warning.
func (j *Journal) Put(key Key, value []byte) {
	encoded := encode(key, value)
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.failed {
		return
	}
	err := j.create()
	if err == nil {
		_, err = j.own.Write(encoded)
	}
	if j.failed = err != nil; j.failed {
		term.Warn("this run cannot be resumed from here on: %v", err)
	}
}

func (j *Journal) create() (err error) {
	if j.own != nil {
		return nil
	}
	if err = os.MkdirAll(j.dir, dirs.DirMode); err != nil {
		return err
	}
	if j.own, err = os.CreateTemp(j.dir, j.prefix); err == nil {
		_ = unix.Flock(int(j.own.Fd()), unix.LOCK_EX) // without locks, a run beside this one merely shares its answers
	}
	return err
}

// Forget drops what earlier runs have left.
func (j *Journal) Forget() {
	for _, file := range j.earlier {
		_ = os.Remove(file.Name())
	}
	j.index = nil
}

// Complete drops every answer to a record of this run. Those to other records
// stay, as they may be from another input that is still to be finished.
func (j *Journal) Complete() {
	if j.own != nil {
		_ = os.Remove(j.own.Name())
	}
	needed := make([]bool, len(j.earlier))
	for _, e := range j.index {
		needed[e.file] = needed[e.file] || !e.asked
	}
	for _, e := range j.index {
		switch file := j.earlier[e.file]; {
		case !e.asked:
		case needed[e.file]:
			_, _ = file.WriteAt([]byte{spent}, e.offset)
		case file != nil:
			_ = os.Remove(file.Name())
			j.earlier[e.file] = nil
		}
	}
}
