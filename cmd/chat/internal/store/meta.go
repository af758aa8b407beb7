package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kumi/lib/files"
	"kumi/lib/input"
)

// titleFiles are where a title may be: the second is hinata's later layout.
var titleFiles = []string{"title.txt", "meta/title.txt"}

// titleEntries are what a directory lists if it has those files.
var titleEntries = []string{"title.txt", "meta"}

// metaFiles gives each value a file, so that setting one needs no lock.
func metaFiles(key string) ([]string, error) {
	if key == "title" {
		return titleFiles, nil
	}
	return []string{filepath.Join(metaDir, "values", key)}, checkName("key", key)
}

// Meta returns a value that is kept with the conversation, or nil.
func (c *Conversation) Meta(key string) (*string, error) {
	names, err := metaFiles(key)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if text, err := input.File(filepath.Join(c.Dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return new(withoutNewline(text)), err
		}
	}
	return nil, nil
}

// SetTitle keeps a title, on one line. An empty one removes it.
func (c *Conversation) SetTitle(title string) error {
	return c.SetMeta("title", strings.Join(strings.Fields(title), " "))
}

// SetMeta keeps a value with the conversation. An empty one removes the key.
func (c *Conversation) SetMeta(key, value string) error {
	names, err := metaFiles(key)
	if err != nil {
		return err
	}
	if value == "" {
		for _, name := range names {
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.Dir, name)))
		}
		return err
	}
	if err := ensureMeta(c.Dir); err != nil {
		return err
	}
	return files.Replace(filepath.Join(c.Dir, names[0]), []byte(value+"\n"))
}
