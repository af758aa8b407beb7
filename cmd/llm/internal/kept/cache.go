package kept

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"kumi/lib/dirs"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// cacheLife is how long an answer stays after its last use.
const cacheLife = 90 * 24 * time.Hour

// Cache keeps one file for each answer, so that a single call reads no more than its own.
type Cache struct {
	dir    string
	swept  sync.Map
	asking sync.Map
	warn   sync.Once
}

// OpenCache makes nothing on disk until there is something to keep.
func OpenCache() (*Cache, error) {
	dir, err := dirs.Cache("answers")
	return &Cache{dir: dir}, err
}

func (c *Cache) path(key Key) string {
	return filepath.Join(c.dir, hex.EncodeToString(key[:1]), hex.EncodeToString(key[1:])+".json")
}

// Get returns nil if there is no answer, or only a part of one.
func (c *Cache) Get(key Key) wire.JSON {
	content, err := os.ReadFile(c.path(key))
	if err != nil || !wire.JSON(content).IsValid() {
		return nil
	}
	_ = os.Chtimes(c.path(key), time.Time{}, time.Now())
	return content
}

// Put keeps a JSON object or array. A failure does not undo the answer, so it is only a warning.
func (c *Cache) Put(key Key, value wire.JSON) {
	if err := c.write(c.path(key), value); err != nil {
		c.warn.Do(func() { term.Warn("answers are not being cached: %v", err) })
	}
}

func (c *Cache) write(path string, value wire.JSON) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, dirs.DirMode); err != nil {
		return err
	}
	if _, done := c.swept.LoadOrStore(dir, true); !done {
		sweep(dir, cacheLife)
	}
	file, err := os.CreateTemp(dir, "")
	if err != nil {
		return err
	}
	_, err = file.Write(value)
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return err
	}
	return os.Rename(file.Name(), path)
}

// Claim waits while another goroutine holds any of keys, which must differ.
func (c *Cache) Claim(keys ...Key) (release func()) {
	slices.SortFunc(keys, func(a, b Key) int { return bytes.Compare(a[:], b[:]) }) // in one order, no two can wait for each other
	own := make(chan struct{})
	for _, key := range keys {
		for other, held := c.asking.LoadOrStore(key, own); held; other, held = c.asking.LoadOrStore(key, own) {
			<-other.(chan struct{})
		}
	}
	return func() {
		for _, key := range keys {
			c.asking.Delete(key)
		}
		close(own)
	}
}

// sweep removes the files in dir that are older than life, and returns the names of the others.
func sweep(dir string, life time.Duration) (left []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > life {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		} else {
			left = append(left, entry.Name())
		}
	}
	return left
}
