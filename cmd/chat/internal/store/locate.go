// Package store keeps a conversation as a directory, one file per message.
//
// The Markdown is the truth. There is no index, and .meta/ only adds what has
// no place in the text, so ls, grep, rm, cp and an editor all work on a
// conversation and nothing can fall out of step with the files.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"kumi/lib/dirs"
	"kumi/lib/exit"
)

const maxName = 200

func root() (string, error) { return dirs.Data("conversations") }

func isPath(reference string) bool {
	return strings.Contains(reference, "/") || reference == "." || reference == ".."
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// checkName keeps a name usable as one file's name, and as one field of a line.
func checkName(what, name string) error {
	if name == "" || len(name) > maxName || strings.ContainsAny(name[:1], ".-") || strings.Contains(name, "/") || strings.ContainsFunc(name, unicode.IsControl) {
		return exit.Errorf(exit.Usage, "%.60q cannot be a %s; use up to %d bytes with no slash, not starting with . or -", name, what, maxName)
	}
	return nil
}

// Find returns the directory of a conversation, given its name or its path.
func Find(reference string) (string, error) {
	if !isPath(reference) && reference != "" {
		parent, err := root()
		if err != nil {
			return "", err
		}
		if dir := filepath.Join(parent, reference); isDir(dir) {
			return dir, nil
		}
	}
	if !isDir(reference) || !isPath(reference) && !HoldsConversation(reference) {
		return "", exit.Errorf(exit.Usage, "there is no conversation %q; see chat list", reference)
	}
	return filepath.Abs(reference)
}

// HoldsConversation keeps a mistyped name from putting messages into a folder of other files.
func HoldsConversation(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		_, kind, _ := parseName(entry.Name())
		return slices.Contains(kinds, kind) || entry.Name() == metaDir || entry.Name() == asideDir
	})
}

// Create makes a conversation and returns its directory. With no name, the time is its name.
func Create(name string) (string, error) {
	return claim(name, func(dir string) error { return os.Mkdir(dir, dirs.DirMode) })
}

// prepare makes the folder of conversations, for one of this name.
func prepare(name string) (string, error) {
	parent, err := root()
	if err == nil && name != "" {
		err = checkName("conversation's name", name)
	}
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(parent, dirs.DirMode); err != nil {
		return "", fmt.Errorf("cannot store a conversation: %w; set XDG_DATA_HOME to a folder that you can write", err)
	}
	return parent, nil
}

// claim has create make a new conversation's directory, and fail if it exists.
func claim(name string, create func(dir string) error) (string, error) {
	parent, err := prepare(name)
	if err != nil {
		return "", err
	}
	for number := time.Now().UnixNano(); ; number++ {
		dir := filepath.Join(parent, name)
		if name == "" {
			dir = filepath.Join(parent, strconv.FormatInt(number, 10))
		}
		switch err := create(dir); {
		case !errors.Is(err, fs.ErrExist):
			return dir, err
		case name != "":
			return dir, existsError(name)
		}
	}
}

type existsError string

func (name existsError) Error() string {
	return fmt.Sprintf("the conversation %q exists; run chat use %[1]q, or choose another name", string(name))
}

// FindOrCreate is Find for a conversation that is made if it is new. A bare
// name never means a folder in the working directory here.
func FindOrCreate(reference string) (string, error) {
	if isPath(reference) {
		if err := os.MkdirAll(reference, dirs.DirMode); err != nil {
			return "", err
		}
		return filepath.Abs(reference)
	}
	dir, err := Create(reference)
	if Exists(err) {
		return dir, nil
	}
	return dir, err
}
