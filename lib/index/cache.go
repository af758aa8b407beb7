package index

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/term"
)

// errDamaged marks content that SQLite reads without complaint, but that cannot be right.
var errDamaged = errors.New("its content is not what was stored")

// errOutdated marks a cache that another version of kumi made.
var errOutdated = errors.New("it has another format")

// cache is where the database is: in a folder, or in memory if that cannot be written.
//
// Processes take turns by a lock on the folder, and have the file open only in
// their turn. So any of them may delete a damaged one, and SQLite needs no WAL, where removed text would linger.
type cache struct {
	folder string
	// unusable says why the folder is not used.
	unusable error
	memory   *store
	meter    *meter
	notes    []string
}

func (c *cache) locate(name, root string) {
	hash := sha256.Sum256([]byte(root))
	c.folder, c.unusable = dirs.Cache("index", fmt.Sprintf("%s-%x", name, hash[:8]))
}

// lasts reports whether the cache is on disk. Vectors are not made for one that is not, as each search would pay for them all.
func (c *cache) lasts() bool {
	if c.unusable == nil {
		c.unusable = os.MkdirAll(c.folder, dirs.DirMode)
	}
	return c.unusable == nil
}

func (c *cache) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

func (c *cache) takeNotes() (notes []string) {
	notes, c.notes = c.notes, nil
	return notes
}

// use runs work in this process's turn. If the database fails, work is run again on an empty one.
func (c *cache) use(ctx context.Context, work func(*store) error) error {
	return c.useAfter(ctx, func() {}, work)
}

// useAfter calls locked as soon as it has the lock, which is a millisecond before the database is open.
func (c *cache) useAfter(ctx context.Context, locked func(), work func(*store) error) (err error) {
	if c.lasts() {
		if err = c.onDisk(ctx, locked, work); c.unusable == nil {
			return err
		}
	}
	if c.memory == nil {
		if !term.InAgent() { // whose sandbox hides the cache on purpose
			c.note("cannot keep the index (%v), so each search reads every file; check XDG_CACHE_HOME", c.unusable)
		}
		if c.memory, err = openStore(":memory:"); err != nil {
			return err
		}
	}
	return work(c.memory)
}

func (c *cache) onDisk(ctx context.Context, locked func(), work func(*store) error) error {
	lock, err := c.lock(ctx)
	if err != nil {
		if ctx.Err() == nil {
			c.unusable = err
		}
		return err
	}
	defer lock.Close()
	locked()
	path := filepath.Join(c.folder, "index.db")
	err = withStore(path, work)
	if damaged(err) {
		if c.unusable = cmp.Or(os.RemoveAll(path+"-journal"), os.RemoveAll(path)); c.unusable != nil {
			return err
		}
		if !errors.Is(err, errOutdated) {
			defer func() {
				if c.unusable == nil { // else the fault was the folder's
					c.note("the index was damaged, and has been built again")
				}
			}()
		}
		err = withStore(path, work)
	}
	if _, failed := errors.AsType[*sqlite.Error](err); failed {
		c.unusable = err
		// What cannot be brought up to date may hold the text of a removed file.
		_ = errors.Join(os.Remove(path+"-journal"), os.Remove(path))
	}
	return err
}

func (c *cache) lock(ctx context.Context) (*os.File, error) {
	for {
		turn, cancel := context.WithTimeout(ctx, quietAtFirst)
		lock, err := files.Lock(turn, c.folder)
		waited := turn.Err() != nil
		cancel()
		if err == nil || !waited || ctx.Err() != nil {
			return lock, err
		}
		c.meter.show("waiting for another process, which is indexing")
	}
}

func withStore(path string, work func(*store) error) error {
	s, err := openStore(path)
	if err != nil {
		return err
	}
	defer s.close()
	return work(s)
}

// damaged tells a fault in the file from one of the disk.
func damaged(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		code := failure.Code() & 0xff
		return code != codes.SQLITE_FULL && code != codes.SQLITE_IOERR
	}
	return errors.Is(err, errDamaged) || errors.Is(err, errOutdated)
}

func (c *cache) close() error {
	if c.memory == nil {
		return nil
	}
	defer func() { c.memory = nil }()
	return c.memory.close()
}
