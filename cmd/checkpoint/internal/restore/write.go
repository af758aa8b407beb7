package restore

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/compare"
	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/scan"
	"kumi/cmd/checkpoint/internal/state"
	"kumi/cmd/checkpoint/internal/store"
)

var errChanged = errors.New("it changed during the restore")

// writer changes one name at a time, from the descriptor of its folder. A file is
// only ever replaced, never written to, so nothing reaches it through a link of either kind.
type writer struct {
	roots *scan.Roots
	store *store.Store
	// folder is the one that was entered last.
	folder *os.File
	path   string
	// modes are what folders get at the end. Until then they are open to their owner.
	modes map[string]uint32
}

const permissions = 0o7777

func (w *writer) close() {
	_ = w.folder.Close()
	w.folder = nil
}

func (w *writer) fd() int { return int(w.folder.Fd()) }

// enter opens the folder of path, and returns its name there.
func (w *writer) enter(path string) (name string, err error) {
	folder, name := state.Split(path)
	if w.folder != nil && w.path == folder {
		return name, nil
	}
	w.close()
	if w.folder, err = w.roots.Open(folder, unix.O_DIRECTORY); err != nil {
		return "", err
	}
	w.path = folder
	var stat unix.Stat_t
	if w.modes != nil && unix.Fstat(w.fd(), &stat) == nil && stat.Mode&0o700 != 0o700 {
		mode := state.StatOf(&stat).Mode & permissions
		if _, planned := w.modes[folder]; unix.Fchmod(w.fd(), mode|0o700) == nil && !planned {
			w.modes[folder] = mode
		}
	}
	return name, nil
}

// expect fails unless name is still as the scan saw it, which is what the store holds.
func (w *writer) expect(name string, seen *state.Entry) error {
	var stat unix.Stat_t
	err := scan.StatAt(w.folder, name, &stat)
	switch {
	case errors.Is(err, unix.ENOENT):
		return nil
	case err != nil:
		return err
	case seen != nil && seen.Inode == 0 && stat.Mode&unix.S_IFMT == unix.S_IFDIR: // git leaves empty ones where it packed refs
		return unix.Unlinkat(w.fd(), name, unix.AT_REMOVEDIR)
	case seen == nil || !seen.Untouched(state.StatOf(&stat)):
		return errChanged
	}
	return nil
}

func (w *writer) remove(step compare.Change) error {
	name, err := w.enter(step.From.Path)
	if err == nil && step.From.IsFolder() {
		w.sweep(name, step.From)
		if err = unix.Unlinkat(w.fd(), name, unix.AT_REMOVEDIR); err == nil {
			delete(w.modes, step.From.Path)
		}
	} else if err == nil {
		if err = w.expect(name, step.From); err == nil {
			err = unix.Unlinkat(w.fd(), name, 0)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// sweep removes from a folder what no state lists. If it fails, the folder stays.
func (w *writer) sweep(name string, e *state.Entry) {
	folder, err := scan.OpenAt(w.folder, name, unix.O_DIRECTORY)
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		isCache := e.GitLength > 0 && gitdir.RoleOf(state.Join(e.InGit(), name), false) == gitdir.Fleeting && !strings.HasSuffix(name, ".lock")
		if isCache || name == state.Unfinished {
			_ = w.roots.RemoveAll(state.Join(e.Path, name))
		}
	}
}

func (w *writer) makeFolder(step compare.Change) error {
	path, mode := step.To.Path, step.To.Mode&permissions
	if !step.From.IsFolder() {
		name, err := w.enter(path)
		if err != nil {
			return err
		}
		if err := unix.Mkdirat(w.fd(), name, mode&0o777|0o700); err != nil {
			return err
		}
		_ = unix.Fchownat(w.fd(), name, int(step.To.Owner), int(step.To.Group), unix.AT_SYMLINK_NOFOLLOW) // only root can give it away
	}
	if mode&0o700 != 0o700 {
		w.modes[path] = mode
	} else {
		delete(w.modes, path)
	}
	return w.roots.Chmod(path, mode|0o700)
}

// setModes goes from the deepest up, since a mode may shut out what is below. It returns the failures.
func (w *writer) setModes() map[string]error {
	failures := map[string]error{}
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(w.modes))) {
		if err := w.roots.Chmod(path, w.modes[path]); err != nil {
			failures[path] = err
		}
	}
	return failures
}

func (w *writer) put(step compare.Change) error {
	return w.replace(step, func(file *os.File) error { return w.store.Copy(file, step.To) })
}

func (w *writer) replace(step compare.Change, fill func(*os.File) error) error {
	name, err := w.enter(step.To.Path)
	if err != nil {
		return err
	}
	_ = unix.Unlinkat(w.fd(), state.Unfinished, 0) // which a kill may have left
	if step.To.IsLink() {
		err = unix.Symlinkat(step.To.Content, w.fd(), state.Unfinished)
		_ = unix.Fchownat(w.fd(), state.Unfinished, int(step.To.Owner), int(step.To.Group), unix.AT_SYMLINK_NOFOLLOW)
	} else {
		err = w.writeUnfinished(step.To, fill)
	}
	if err == nil {
		err = w.expect(name, step.From)
	}
	if err == nil {
		err = unix.Renameat(w.fd(), state.Unfinished, w.fd(), name)
	}
	if err != nil {
		_ = unix.Unlinkat(w.fd(), state.Unfinished, 0)
	}
	return err
}

// writeUnfinished leaves a file with the time of now, so that make sees that it has changed.
func (w *writer) writeUnfinished(e *state.Entry, fill func(*os.File) error) error {
	file, err := scan.OpenAt(w.folder, state.Unfinished, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	err = fill(file)
	mode := e.Mode & permissions
	if file.Chown(int(e.Owner), int(e.Group)) != nil {
		mode &^= unix.S_ISUID | unix.S_ISGID // which would now lend other rights than they did
	}
	err = cmp.Or(err, unix.Fchmod(int(file.Fd()), mode))
	if e.Role() == gitdir.Index { // by whose time git knows which of its entries to doubt
		saved := unix.NsecToTimeval(e.Modified - e.Modified%int64(time.Microsecond))
		err = cmp.Or(err, unix.Futimes(int(file.Fd()), []unix.Timeval{saved, saved}))
	}
	return cmp.Or(err, file.Close())
}
