package tree

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// journal is written before anything else, so that the next apply can find
// what a killed one left. Its name says how far that one came. Paths are
// bytes, because JSON's strings hold only UTF-8.
type journal struct {
	Entries []entry `json:"entries"`
	// Folders are those that the commit makes.
	Folders [][]byte `json:"folders"`
}

type entry struct {
	Path []byte `json:"path"`
	// Staged is the name of the new content, beside Path.
	Staged string `json:"staged"`
	// Old and New are fingerprints, empty for no file.
	Old string `json:"old"`
	New string `json:"new"`
	// Moved says that the content comes from a file which a later entry removes.
	Moved bool `json:"moved"`
}

func (e entry) staged() string { return filepath.Join(filepath.Dir(string(e.Path)), e.Staged) }

func fingerprint(file *File) string {
	if file == nil {
		return ""
	}
	return digest(file.Content)
}

func digest(content string) string {
	hash := sha256.New()
	_, _ = io.WriteString(hash, content)
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

const (
	staging   = ".staging"
	committed = ".committed"
)

// journalPath is the one place that knows where journals are kept.
func (t *Tree) journalPath() (string, error) { return dirs.State("apply", digest(t.dir)) }

func (t *Tree) writeJournal(j journal) error {
	path, err := t.journalPath()
	if err != nil {
		return err
	}
	encoded, err := wire.Encode(j)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), dirs.DirMode)
	}
	if err == nil {
		err = os.WriteFile(path+staging, encoded, dirs.FileMode)
	}
	if err == nil {
		err = startSync(os.Open(path + staging))()
	}
	if err != nil {
		return fmt.Errorf("cannot keep a journal in %s (XDG_STATE_HOME moves it): %w", filepath.Dir(path), cause(err))
	}
	return nil
}

// startSync flushes and closes what was just opened.
func startSync(file *os.File, unopened error) (wait func() error) {
	var flusher files.Flusher
	if unopened == nil {
		flusher.Add(file)
	}
	return func() error {
		err := flusher.Wait()
		if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
			return nil // some file systems cannot sync a folder
		}
		return cmp.Or(unopened, err)
	}
}

// markCommitted is the point from which a killed commit is finished, not discarded.
func (t *Tree) markCommitted() error {
	path, err := t.journalPath()
	if err == nil {
		err = os.Rename(path+staging, path+committed)
	}
	if err != nil {
		return err
	}
	return startSync(os.Open(filepath.Dir(path)))()
}

func (t *Tree) syncFolders(j journal) (failure error) {
	waits := map[string]func() error{}
	paths := slices.Clone(j.Folders)
	for _, e := range j.Entries {
		paths = append(paths, e.Path)
	}
	for _, path := range paths {
		if dir := filepath.Dir(string(path)); waits[dir] == nil {
			waits[dir] = startSync(t.root.Open(dir))
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(waits)) {
		if err := waits[dir](); failure == nil && err != nil && !errors.Is(err, fs.ErrNotExist) {
			failure = fmt.Errorf("cannot write %s: %w", dir, cause(err))
		}
	}
	return failure
}

// cleanUp removes what is still staged, the folders that the commit leaves empty, and last the journal.
func (t *Tree) cleanUp(j journal) error {
	for _, e := range j.Entries {
		if e.Staged != "" && t.Has(e.staged()) {
			if err := t.root.Remove(e.staged()); err != nil {
				return fmt.Errorf("cannot remove %s: %w; remove it yourself", e.staged(), cause(err))
			}
		}
		for dir := filepath.Dir(string(e.Path)); e.New == "" && dir != "." && t.removeIfEmpty(dir); {
			dir = filepath.Dir(dir)
		}
	}
	for _, dir := range slices.SortedFunc(slices.Values(j.Folders), func(a, b []byte) int { return len(b) - len(a) }) {
		t.removeIfEmpty(string(dir))
	}
	syncErr := t.syncFolders(j)
	path, err := t.journalPath()
	if err != nil {
		return err
	}
	for _, state := range []string{staging, committed} {
		if err := os.Remove(path + state); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return syncErr
}

// removeIfEmpty reports whether the folder is gone.
func (t *Tree) removeIfEmpty(dir string) bool {
	info, err := t.root.Lstat(dir)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() && t.root.Remove(dir) == nil
}

// unfinished returns the path of the journal that a killed apply left, if any.
func (t *Tree) unfinished() string {
	if path, err := t.journalPath(); err == nil {
		for _, state := range []string{committed, staging} {
			if _, err := os.Stat(path + state); err == nil {
				return path + state
			}
		}
	}
	return ""
}

// WarnIfUnfinished is for a run that must change nothing.
func (t *Tree) WarnIfUnfinished() {
	if t.unfinished() != "" {
		term.Warn("an earlier apply was killed here; the next one without --dry-run puts that right first")
	}
}

// Recover finishes the commit of a killed apply, or discards it if it had changed nothing yet.
func (t *Tree) Recover(ctx context.Context) error {
	path := t.unfinished()
	if path == "" {
		return nil
	}
	encoded, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var j journal
	err = wire.Decode(encoded, &j)
	if strings.HasSuffix(path, staging) {
		if err != nil {
			j = journal{} // killed while writing it, before anything was staged
		}
		term.Warn("an earlier apply was killed here before it changed anything; what it had staged is removed")
		return t.cleanUp(j)
	}
	if err != nil {
		return fmt.Errorf("the journal of a killed apply is damaged; check the files, then remove %s", path)
	}
	defer t.unlockFolders()
	if err := t.lockFolders(ctx, j); err != nil {
		return err
	}
	term.Warn("an earlier apply was killed here; finishing its edits")
	if err := t.finish(j); err != nil {
		return fmt.Errorf("%w; mend that, or remove %s to give up", err, path)
	}
	return t.cleanUp(j)
}

func (t *Tree) finish(j journal) error {
	stranded := false
	for _, e := range j.Entries {
		path := string(e.Path)
		now, err := t.Read(path)
		switch current := fingerprint(now); {
		case err == nil && current == e.New && (e.Staged == "" || !t.Has(e.staged())):
		case stranded && e.Old != "":
			term.Warn("%s is left as it is, because a rename could not be finished", path)
		case err != nil || current != e.Old || e.Staged != "" && !t.Has(e.staged()):
			term.Warn("%s has changed since, and is left as it is; check whether it has its edit", path)
			stranded = stranded || e.Moved
		default:
			if err := t.install(e); err != nil {
				return fmt.Errorf("cannot replace %s: %w", path, cause(err))
			}
			term.Warn("finished %s", path)
		}
	}
	return nil
}
