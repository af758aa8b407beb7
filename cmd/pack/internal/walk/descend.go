package walk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/cmd/pack/internal/git"
	"kumi/cmd/pack/internal/notes"
	"kumi/lib/secret"
)

// descent is the walk of one folder.
type descent struct {
	*walker
	top *folder
	// shown is what the paths to show start with.
	shown   string
	only    *search
	changed git.Paths
}

func (d *descent) descend(ctx context.Context, f *folder, entries []fs.DirEntry) error {
	slices.SortFunc(entries, inGitOrder)
	for _, entry := range entries {
		path, isFolder := f.path+entry.Name(), entry.IsDir()
		if d.Changed != "" && !d.top.tree.leadsTo(d.changed, path, isFolder) {
			continue
		}
		inner := path[len(d.top.path):]
		shown := d.show(path)
		s := f.judge(path, isFolder)
		if d.passesOver(shown, inner, isFolder) || f.hides(s, path, isFolder) {
			continue
		}
		var err error
		if isFolder {
			err = d.subfolder(ctx, f, path, s)
		} else {
			if d.only != nil {
				d.only.matched = true
			}
			if d.includes(shown, inner) {
				err = d.take(ctx, d.top.tree.root, path, shown, entry.Type())
			}
		}
		if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// show turns ../src/a.go, as a walk of .. finds it from src, into a.go.
func (d *descent) show(path string) string {
	if strings.HasPrefix(d.shown, "../") {
		shown, _ := filepath.Rel(d.here, path) // both are absolute
		return shown
	}
	return d.shown + path[len(d.top.path):]
}

func (d *descent) passesOver(shown, inner string, isFolder bool) bool {
	return d.excludes(shown, inner, isFolder) ||
		d.only != nil && (isFolder && !d.only.LeadsInto(inner) || !isFolder && !d.only.Covers(inner, false))
}

func (d *descent) subfolder(ctx context.Context, parent *folder, path string, s state) error {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		d.notes.Add(notes.Missing, d.show(path))
		return nil
	}
	if err != nil {
		return notes.Unreadable(d.show(path), err)
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if d.Changed != "" && has(".git") { // the commit is not one of this repository's
		d.notes.Add(notes.Folder, d.show(path))
		return nil
	}
	f, err := d.enter(ctx, *parent, path+"/", s, has)
	if err != nil {
		return err
	}
	return d.descend(ctx, f, entries)
}

// inGitOrder sorts a folder as if its name ended in a slash, which sorts whole paths by their bytes.
func inGitOrder(a, b fs.DirEntry) int {
	key := func(entry, other fs.DirEntry) string {
		if entry.IsDir() && strings.HasPrefix(other.Name(), entry.Name()) {
			return entry.Name() + "/"
		}
		return entry.Name()
	}
	return strings.Compare(key(a, b), key(b, a))
}

// take chooses a file that was not named, unless its kind or its name forbids that.
func (w *walker) take(ctx context.Context, root, path, shown string, mode fs.FileMode) error {
	risk := secret.RiskOf(path)
	if mode&fs.ModeSymlink != 0 {
		target, err := filepath.EvalSymlinks(path)
		if errors.Is(err, fs.ErrPermission) {
			return notes.Unreadable(shown, err)
		}
		info, err := os.Lstat(target)
		switch {
		case err != nil:
			return w.leaveOut(notes.LinkBroken, shown)
		case !strings.HasPrefix(target+"/", root):
			return w.leaveOut(notes.LinkOut, shown)
		case info.IsDir():
			return w.leaveOut(notes.LinkFolder, shown)
		}
		f, err := w.folderAt(ctx, withSlash(filepath.Dir(target)), root)
		if err != nil {
			return err
		}
		risk, mode = max(risk, secret.RiskOf(target)), info.Mode()
		if risk != secret.Certain && f.hides(f.judge(target, false), target, false) {
			return w.leaveOut(notes.LinkIgnored, shown)
		}
	}
	switch {
	case !mode.IsRegular():
		return w.leaveOut(notes.Special, shown)
	case risk == secret.Certain:
		return w.leaveOut(notes.Secret, shown)
	}
	w.files = append(w.files, File{Path: shown, Risk: risk})
	return nil
}

func (w *walker) leaveOut(why notes.Kind, shown string) error {
	w.notes.Add(why, shown)
	return nil
}
