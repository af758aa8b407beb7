package store

import (
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"kumi/cmd/checkpoint/internal/state"
	"kumi/lib/dirs"
	"kumi/lib/files"
)

const (
	day = 24 * time.Hour

	mostKept  = 200
	mostBytes = 5 << 30
	// leastKept stay however large they are.
	leastKept = 10
	longest   = 30 * day
	// A workspace that is gone may be the very thing to restore, so it gets some time.
	longestIfGone = 7 * day
)

// IsDue reports whether it is time to prune.
func (s *Store) IsDue() bool {
	stamp, err := os.Stat(filepath.Join(filepath.Dir(s.dir), prunedFile))
	if err != nil || time.Since(stamp.ModTime()).Abs() > day {
		return true
	}
	ids, _ := s.ids() // a failure only puts it off
	return len(ids) > mostKept+mostKept/10
}

// Prune removes old checkpoints from every store that is not in use, and the content that only they had.
func Prune(ctx context.Context) (removed int, err error) {
	home, err := Home()
	stores := all(home)
	if err != nil || stores == nil {
		return 0, err
	}
	failures := []error{os.WriteFile(filepath.Join(home, prunedFile), []byte("\n"), dirs.FileMode)}
	for _, s := range stores {
		if ctx.Err() != nil {
			return removed, context.Cause(ctx)
		}
		if s.lock, err = files.TryLock(s.dir); err != nil {
			continue
		}
		if !s.isPruned() {
			count, err := s.prune()
			removed, failures = removed+count, append(failures, err)
		}
		s.Close()
	}
	return removed, errors.Join(failures...)
}

func (s *Store) prune() (removed int, err error) {
	list, err := s.List()
	if err != nil {
		return 0, err
	}
	age := longest
	if _, err := os.Stat(s.workspace()); errors.Is(err, fs.ErrNotExist) {
		age = longestIfGone
	}
	used, kept := usage{store: s, sums: map[string]bool{}, visited: map[string]bool{}}, 0
	for _, c := range slices.Backward(list) {
		if kept < mostKept && time.Since(c.Time) < age && (kept < leastKept || used.bytes < mostBytes) {
			kept++
			err = errors.Join(used.add(c.Start), used.add(c.End))
		} else {
			removed++
			err = errors.Join(os.Remove(s.path(recordsFolder, c.ID)), os.RemoveAll(s.path(recordsFolder, c.ID+endSuffix)))
		}
		if err != nil {
			return removed, err
		}
	}
	if kept == 0 {
		// These two go first, since each vouches for the rest.
		return removed, errors.Join(os.RemoveAll(s.path(latestLink)), os.RemoveAll(s.path(workspaceFile)), os.RemoveAll(s.dir))
	}
	if err := used.add(s.keyAt(latestLink)); err != nil {
		return removed, err
	}
	content, err := os.ReadDir(s.path(contentFolder))
	for _, file := range content {
		if sum, _ := hex.DecodeString(file.Name()); !used.sums[string(sum)] {
			err = errors.Join(err, os.Remove(s.path(contentFolder, file.Name())))
		}
	}
	return removed, err
}

// usage is the content that some states refer to.
type usage struct {
	store *Store
	sums  map[string]bool
	// visited is apart from sums, since a file may have the very bytes of a piece.
	visited map[string]bool
	bytes   int64
}

// add passes over what is damaged, and fails for what may be readable another time.
func (u *usage) add(key Key) error {
	if key == "" {
		return nil
	}
	u.sums[key.sum()] = true
	h, err := u.store.head(key)
	var entries []state.Entry
	for _, sum := range h.pieces {
		if u.visited[sum] {
			continue
		}
		u.sums[sum], u.visited[sum] = true, true
		if entries, err = u.store.appendPiece(entries[:0], sum); err != nil && !errors.Is(err, ErrDamaged) {
			return err
		}
		for i := range entries {
			if e := &entries[i]; e.IsStored() && !u.sums[e.Content] {
				u.sums[e.Content] = true
				if !e.Has(state.Linked) {
					u.bytes += e.Size
				}
			}
		}
	}
	if errors.Is(err, ErrDamaged) {
		return nil
	}
	return err
}
