// Package spool takes the files that are dropped into a folder, each once it is whole, and each once.
//
// No event says that a writer has finished, so a file must have been still for
// a moment, and no process may have it open for writing. It is then renamed to
// a name of its own, by which the queue knows it if a kill comes before its removal.
package spool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
	"kumi/lib/exit"
)

const (
	// still is for a writer that opens the file again for each piece, as a script with >> does.
	still = time.Second
	// stillIfUnknown holds where the system does not say who writes.
	stillIfUnknown = time.Minute
	afterFailure   = 30 * time.Second
)

// Spool is a folder of files to be taken.
type Spool struct {
	Dir string

	log     *slog.Logger
	pending map[string]*candidate
}

type candidate struct {
	info fs.FileInfo
	// since is when it was first seen so, and due when to look again.
	since, due time.Time
}

// Open makes the folder if need be.
func Open(dir string) (*Spool, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, dirs.DirMode)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		err = unix.Access(dir, unix.R_OK|unix.W_OK|unix.X_OK)
	}
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "cannot use the spool: %w; name a folder that you can write", err)
	}
	return &Spool{Dir: dir, pending: map[string]*candidate{}}, nil
}

// Take stores a file's text. It must store nothing for a key that it has had, and return nil only once the text is on disk.
type Take func(name, text, key string) error

// Watch runs until ctx ends. It calls room before each file, which may wait.
func (s *Spool) Watch(ctx context.Context, log *slog.Logger, room func() error, take Take) error {
	s.log = log
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch the spool: %w; raise the system's limit on watches", err)
	}
	defer watcher.Close()
	for err = s.scan(watcher); err == nil; {
		var alarm <-chan time.Time
		if len(s.pending) > 0 {
			first := slices.MinFunc(slices.Collect(maps.Values(s.pending)), func(a, b *candidate) int { return a.due.Compare(b.due) })
			alarm = time.After(min(time.Until(first.due), still)) // no file that comes meanwhile is due sooner
		}
		for waiting := true; waiting && err == nil; {
			select {
			case <-ctx.Done():
				return nil
			case event := <-watcher.Events:
				if waiting = alarm != nil && event.Name != s.Dir; event.Name != s.Dir {
					s.look(filepath.Base(event.Name))
				} else if event.Has(fsnotify.Remove | fsnotify.Rename) {
					log.Warn("the spool was removed, and is made again", "folder", s.Dir)
					err = s.scan(watcher)
				}
			case <-watcher.Errors: // events were lost
				waiting, err = false, s.scan(watcher)
			case <-alarm:
				waiting, err = false, s.takeDue(ctx, room, take)
			}
		}
	}
	return err
}

func (s *Spool) scan(watcher *fsnotify.Watcher) error {
	var entries []fs.DirEntry
	err := fs.ErrNotExist
	for try := 0; try < 3 && errors.Is(err, fs.ErrNotExist); try++ { // whoever removed it may still be at work
		_ = watcher.Remove(s.Dir)
		if err = cmp.Or(os.MkdirAll(s.Dir, dirs.DirMode), watcher.Add(s.Dir)); err == nil {
			entries, err = os.ReadDir(s.Dir)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot watch the spool %s: %w", s.Dir, err)
	}
	for _, entry := range entries {
		s.look(entry.Name())
	}
	return nil
}

// look notes how a file is now, and returns it if it may be taken some time.
func (s *Spool) look(name string) *candidate {
	if isTemporary(name) && !isClaimed(name) {
		return nil
	}
	info, err := os.Lstat(filepath.Join(s.Dir, name))
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 { // an empty one has yet to be written
		if err == nil && !info.Mode().IsRegular() && name != rejectedDir {
			s.log.Warn("only plain files are taken from the spool", "file", name)
		}
		delete(s.pending, name)
		return nil
	}
	if old := s.pending[name]; old == nil || !os.SameFile(old.info, info) || old.info.Size() != info.Size() || !old.info.ModTime().Equal(info.ModTime()) {
		now := time.Now()
		s.pending[name] = &candidate{info, now, now.Add(still)}
	}
	return s.pending[name]
}

// takeDue takes the oldest first.
func (s *Spool) takeDue(ctx context.Context, room func() error, take Take) error {
	var due []string
	for name, file := range s.pending {
		if !time.Now().Before(file.due) {
			due = append(due, name)
		}
	}
	slices.SortFunc(due, func(a, b string) int {
		return cmp.Or(s.pending[a].info.ModTime().Compare(s.pending[b].info.ModTime()), strings.Compare(a, b))
	})
	for _, name := range due {
		if err := cmp.Or(room(), ctx.Err()); err != nil {
			return err
		}
		file := s.look(name)
		if file == nil || time.Now().Before(file.due) {
			continue
		}
		if open, known := beingWritten(filepath.Join(s.Dir, name)); !isClaimed(name) && (open || !known && time.Since(file.since) < stillIfUnknown) {
			file.due = time.Now().Add(still)
			continue
		}
		if s.look(name) != file { // its writer has finished only now
			continue
		}
		delete(s.pending, name)
		if left, err := s.take(name, take); err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.log.Error("cannot take a file from the spool", "file", name, "error", err)
			if file := s.look(left); file != nil {
				file.due = time.Now().Add(afterFailure)
			}
		}
	}
	return nil
}

// isTemporary knows the names under which editors, browsers and copiers write.
func isTemporary(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{".", "#", "~$", "tmp."}, func(start string) bool { return strings.HasPrefix(name, start) }) ||
		strings.HasSuffix(name, "~") || name == "thumbs.db" || name == "desktop.ini" ||
		slices.Contains([]string{".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".swp", ".lock"}, filepath.Ext(name))
}
