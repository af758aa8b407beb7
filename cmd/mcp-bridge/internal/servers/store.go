package servers

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"kumi/lib/config"
	"kumi/lib/dirs"
)

// Store is the user's file or a project's, as a place to make changes.
type Store config.File

// StoreOf returns the user's, or else the nearest project's.
func StoreOf(project bool) (Store, error) {
	user, err := UserFile()
	if err != nil || !project {
		return Store{Path: user}, err
	}
	file, err := config.ProjectFile(config.MCPFile, user)
	return Store(file), err
}

// Read returns the file as it is now, trusted or not.
func (s Store) Read() (*File, error) {
	file, err := Read(s.Path)
	if err == nil {
		file.root = s.Root
	}
	return file, err
}

// Change is that of config.File, for an edit of the entries.
func (s Store) Change(ctx context.Context, usersOwn bool, edit func(*File) error) (inForce bool, _ error) {
	return config.File(s).Change(ctx, usersOwn, func(old []byte) ([]byte, error) {
		file := &File{Path: s.Path, root: s.Root}
		if err := file.parse(old); err != nil {
			return nil, err
		}
		before := file.text
		if err := edit(file); err != nil || file.text == before {
			return old, err
		}
		// It may now hold a token, and a file that is replaced keeps its mode.
		if err := os.Chmod(s.Path, dirs.FileMode); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		return []byte(file.text), nil
	})
}

// Check returns why the entry of that name cannot be used here and now, if it cannot.
func (f *File) Check(name string, settings *config.Settings) error {
	entry, _ := f.Entry(name)
	return entry.resolve(settings).Err
}
