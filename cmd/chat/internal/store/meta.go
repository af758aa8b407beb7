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

// Value is a key of the meta and what it holds; "" where it is not set.
type Value struct{ Key, Text string }

func hasAll(values []Value) (_ filter, err error) {
	names := make([][]string, len(values))
	for i, value := range values {
		if names[i], err = metaFiles(value.Key); err != nil {
			return nil, err
		}
	}
	return func(parent int, conversation string, buffer []byte) bool {
		for i, value := range values {
			// There is room for the value in any encoding, and for more, which shows a longer one.
			if room := 4*len(value.Text) + 16; room > len(buffer) {
				buffer = make([]byte, room)
			}
			if startOfValue(parent, conversation, names[i], buffer) != value.Text {
				return false
			}
		}
		return true
	}, nil
}

func startOfValue(parent int, conversation string, names []string, buffer []byte) string {
	for _, name := range names {
		if content, err := readAt(parent, conversation+"/"+name, buffer); err == nil {
			text, _ := input.Decode(name, input.WholeRunes(content))
			return withoutNewline(text)
		}
	}
	return ""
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
