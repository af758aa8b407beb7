package tree

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"kumi/lib/files"
	"kumi/lib/term"
)

// Change takes the file at Path from Old to New. Nil is no file.
type Change struct {
	Path     string
	Old, New *File
}

// rank puts new files first, since only they may need room in a folder, and
// deletions last, so that a renamed file is never in neither place.
func (c Change) rank() int {
	switch {
	case c.Old == nil:
		return 0
	case c.New != nil:
		return 1
	}
	return 2
}

// transaction is one commit in progress.
type transaction struct {
	*Tree
	changes []Change
	journal journal
	// flushers has that of each change's staged file.
	flushers []files.Flusher
	// done is how many changes are in place.
	done int
	// disowned are the files whose owner or group could not be kept.
	disowned []string
}

// Commit makes all the changes, or none.
func (t *Tree) Commit(ctx context.Context, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	if err := t.checkWritable(changes); err != nil {
		return err
	}
	defer t.unlockFolders()
	tx := t.begin(changes)
	err := tx.run(ctx)
	if err == nil {
		tx.warnOfLosses()
		return nil
	}
	if tx.done == 0 {
		return fmt.Errorf("%w; nothing was changed", err)
	}
	var undo []Change
	var paths []string
	for _, change := range tx.changes[:tx.done] {
		current, _ := t.Read(change.Path)
		if current != nil && change.New != nil {
			current.Content = change.New.Content // so that what was written there since is not undone
		}
		undo, paths = append(undo, Change{change.Path, current, change.Old}), append(paths, change.Path)
	}
	if undoErr := t.begin(undo).run(context.WithoutCancel(ctx)); undoErr != nil {
		return fmt.Errorf("%w; and then %w; check these files, which were changed: %q", err, undoErr, paths)
	}
	return fmt.Errorf("%w; nothing was changed", err)
}

// checkWritable refuses read-only files, which a rename would replace all the same.
func (t *Tree) checkWritable(changes []Change) error {
	for _, change := range changes {
		if change.Old == nil {
			continue
		}
		if change.Old.Mode&0o222 == 0 || errors.Is(unix.Access(t.absolute(change.Path), unix.W_OK), unix.EACCES) {
			return fmt.Errorf("%s is read-only, so nothing was changed; make it writable first", change.Path)
		}
	}
	return nil
}

func (t *Tree) begin(changes []Change) *transaction {
	tx := &transaction{Tree: t, changes: slices.Clone(changes), flushers: make([]files.Flusher, len(changes))}
	slices.SortStableFunc(tx.changes, func(a, b Change) int { return cmp.Compare(a.rank(), b.rank()) })
	id, planned := rand.Text()[:10], map[string]bool{}
	for i, change := range tx.changes {
		e := entry{Path: []byte(change.Path), Old: fingerprint(change.Old), New: fingerprint(change.New)}
		if change.New != nil {
			e.Staged = fmt.Sprintf(".apply-%s-%d", id, i)
			e.Moved = change.New.Info != nil && change.New.Source != change.Path
		}
		tx.journal.Entries = append(tx.journal.Entries, e)
		for dir := filepath.Dir(change.Path); change.Old == nil && !planned[dir]; dir = filepath.Dir(dir) {
			if _, err := t.root.Lstat(dir); err == nil {
				break
			}
			planned[dir], tx.journal.Folders = true, append(tx.journal.Folders, []byte(dir))
		}
	}
	return tx
}

// steps returns all that a commit does. It may be killed between any two.
func (tx *transaction) steps(ctx context.Context) []func() error {
	steps := []func() error{func() error { return tx.writeJournal(tx.journal) }}
	forEach := func(verb string, step func(i int) error) {
		for i, change := range tx.changes {
			steps = append(steps, func() error {
				if err := step(i); err != nil {
					return fmt.Errorf("cannot %s %s: %w", verb, change.Path, cause(err))
				}
				return nil
			})
		}
	}
	forEach("write", tx.stage)
	forEach("write", func(i int) error { return tx.flushers[i].Wait() })
	steps = append(steps, func() error { return tx.syncFolders(tx.journal) })
	steps = append(steps, func() error { return tx.lockFolders(ctx, tx.journal) })
	steps = append(steps, func() error { return cmp.Or(context.Cause(ctx), tx.checkUnchanged()) }, tx.markCommitted)
	forEach("replace", func(i int) error {
		err := tx.install(tx.journal.Entries[i])
		if err == nil {
			tx.done++
		}
		return err
	})
	return steps
}

func (tx *transaction) run(ctx context.Context) (err error) {
	for _, step := range tx.steps(ctx) {
		if err = step(); err != nil {
			break
		}
	}
	for i := range tx.flushers {
		_ = tx.flushers[i].Wait() // after a failure, since NFS cannot remove a file that is open
	}
	if cleanErr := tx.cleanUp(tx.journal); cleanErr != nil && err == nil {
		term.Warn("%v", cleanErr)
	}
	return err
}

// stage writes a file's new content beside it, and starts to flush that.
func (tx *transaction) stage(i int) error {
	change, e := tx.changes[i], tx.journal.Entries[i]
	if change.New == nil {
		return nil
	}
	if change.Old == nil {
		if err := tx.root.MkdirAll(filepath.Dir(change.Path), 0o777); err != nil {
			return err
		}
	}
	mode := change.New.Mode.Perm() // less the umask
	if change.New.Info != nil {
		mode = 0o600
	}
	file, err := tx.root.OpenFile(e.staged(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = file.WriteString(change.New.Content); err == nil && change.New.Info != nil {
		err = tx.inherit(file, change)
	}
	tx.flushers[i].Add(file)
	return err
}

// inherit gives a staged file the owner, extended attributes and mode of the one that it replaces.
func (tx *transaction) inherit(file *os.File, change Change) error {
	owner := change.New.Info.Sys().(*syscall.Stat_t)
	if file.Chown(int(owner.Uid), int(owner.Gid)) != nil {
		_ = file.Chown(-1, int(owner.Gid))
		tx.disowned = append(tx.disowned, change.Path)
	}
	source := tx.absolute(change.New.Source)
	if size, _ := unix.Listxattr(source, nil); size > 0 {
		copyAttributes(source, file)
	}
	return file.Chmod(change.New.Mode)
}

func copyAttributes(source string, file *os.File) {
	buffer := make([]byte, 64<<10)
	size, _ := unix.Listxattr(source, buffer)
	for name := range strings.FieldsFuncSeq(string(buffer[:max(size, 0)]), func(r rune) bool { return r == 0 }) {
		if size, err := unix.Getxattr(source, name, buffer); err == nil {
			_ = unix.Fsetxattr(int(file.Fd()), name, buffer[:size], 0) // some are the system's to set
		}
	}
}

func (tx *transaction) checkUnchanged() error {
	for _, change := range tx.changes {
		now, err := tx.Read(change.Path)
		if err != nil || (now == nil) != (change.Old == nil) || now != nil && (now.Content != change.Old.Content || now.Mode != change.Old.Mode) {
			return fmt.Errorf("%s changed while apply was running", change.Path)
		}
	}
	return nil
}

// install puts one change in place.
func (t *Tree) install(e entry) error {
	path := string(e.Path)
	if e.New == "" {
		return t.root.Remove(path)
	}
	if e.Old == "" {
		// Two new names may be one file, where case is ignored.
		if _, err := t.root.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return cmp.Or(err, fs.ErrExist)
		}
	}
	return t.root.Rename(e.staged(), path)
}

func (tx *transaction) warnOfLosses() {
	for _, path := range tx.disowned {
		term.Warn("%s could not keep its owner or group, and is now yours", path)
	}
	for _, change := range tx.changes {
		if change.Old != nil && change.New != nil && change.Old.Info.Sys().(*syscall.Stat_t).Nlink > 1 {
			term.Warn("%s had other hard links, which keep the old content", change.Path)
		}
	}
}
