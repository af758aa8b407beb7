// Package store keeps the checkpoints of each workspace in a folder of its own.
//
// Whoever uses a store holds its lock. Content is written before what refers to
// it, so a kill leaves at most content that nothing refers to. Nothing waits for
// the disk: after a power cut, what did not reach it is found by its size or sum.
package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kumi/cmd/checkpoint/internal/state"
	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/files"
)

const format = "1"

// The names in the folder of all stores, and in each store.
const (
	formatFile = "format"
	prunedFile = "pruned"

	workspaceFile = "workspace"
	recordsFolder = "checkpoints"
	contentFolder = "content"
	latestLink    = "latest"
)

// Store is the locked store of one workspace.
type Store struct {
	dir    string
	lock   *os.File
	loaded map[Key]*state.State
}

// Home returns the folder of all stores, once it has checked their format.
func Home() (string, error) {
	home, err := dirs.Data("checkpoints")
	if err != nil {
		return "", err
	}
	content, _ := os.ReadFile(filepath.Join(home, formatFile)) // it is missing until the first save
	if found := strings.TrimSpace(string(content)); found != "" && found != format {
		return "", exit.Errorf(exit.Config, "the checkpoints in %s have format %.20q, and this kumi knows only %q; upgrade kumi, or remove that folder", home, found, format)
	}
	return home, nil
}

// Open waits for the store of a workspace. If there is none, and none is to be made, it returns nil.
func Open(ctx context.Context, workspace string, create bool) (*Store, error) {
	home, err := Home()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(workspace))
	s := &Store{dir: filepath.Join(home, fmt.Sprintf("%x", sum[:12])), loaded: map[Key]*state.State{}}
	for {
		if create {
			if err := os.MkdirAll(s.dir, dirs.DirMode); err != nil {
				return nil, cannotWrite(err)
			}
		}
		s.lock, err = files.Lock(ctx, s.dir)
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case missing && !create:
			return nil, nil
		case missing:
			continue
		case err != nil:
			return nil, err
		case s.isPruned():
			s.Close()
			continue
		}
		if err := s.furnish(home, workspace); err != nil {
			s.Close()
			return nil, cannotWrite(err)
		}
		return s, nil
	}
}

// isPruned reports whether the folder was removed during the wait for its lock.
func (s *Store) isPruned() bool {
	locked, _ := s.lock.Stat()
	named, _ := os.Stat(s.dir)
	return !os.SameFile(locked, named)
}

func (s *Store) furnish(home, workspace string) error {
	if s.workspace() == workspace {
		return nil
	}
	return errors.Join(
		ensure(filepath.Join(home, formatFile), format+"\n"), ensure(filepath.Join(home, prunedFile), "\n"),
		os.MkdirAll(s.path(recordsFolder), dirs.DirMode), os.MkdirAll(s.path(contentFolder), dirs.DirMode),
		os.WriteFile(s.path(workspaceFile), []byte(workspace+"\n"), dirs.FileMode),
	)
}

func ensure(path, content string) error {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		return nil
	}
	return os.WriteFile(path, []byte(content), dirs.FileMode)
}

func (s *Store) workspace() string {
	content, _ := os.ReadFile(s.path(workspaceFile)) // it is written last of a new store
	return strings.TrimSuffix(string(content), "\n")
}

func (s *Store) path(elem ...string) string { return s.dir + "/" + strings.Join(elem, "/") }

// Close gives up the lock. Content can still be read. It may be called again.
func (s *Store) Close() { _ = s.lock.Close() }

// WriteError is a failure of the store, as against one of the file that was to be kept.
type WriteError struct{ error }

func cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return WriteError{fmt.Errorf("cannot write to the store of checkpoints: %w; make room there, or set XDG_DATA_HOME", err)}
}

func all(home string) (stores []*Store) {
	folders, _ := os.ReadDir(home) // there may be none yet
	for _, folder := range folders {
		if folder.IsDir() {
			stores = append(stores, &Store{dir: filepath.Join(home, folder.Name())})
		}
	}
	return stores
}
