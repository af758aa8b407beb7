package walk

import (
	"path/filepath"

	"kumi/cmd/pack/internal/git"
	"kumi/cmd/pack/internal/notes"
	"kumi/lib/exit"
)

// changes returns the changed paths of the folder's repository.
func (w *walker) changes(f *folder) (git.Paths, error) {
	if !f.tree.isRepository {
		return nil, exit.Errorf(exit.Usage, "%s is not in a git repository, which --changed needs", notes.Name(filepath.Clean(f.path)))
	}
	return f.tree.changed()
}

func (w *walker) isChanged(f *folder, path string) (bool, error) {
	changed, err := w.changes(f)
	return f.tree.leadsTo(changed, path, false), err
}

// findChanges names the deleted files, which no walk would meet.
func (d *descent) findChanges() (err error) {
	if d.Changed == "" {
		return nil
	}
	if d.changed, err = d.changes(d.top); err != nil {
		return err
	}
	root := d.top.tree.root
	for _, path := range d.changed.Below(d.top.path[len(root):]) {
		path = root + path
		shown, inner := d.show(path), path[len(d.top.path):]
		if !exists(path) && !d.passesOver(shown, inner, false) && d.includes(shown, inner) {
			d.notes.Add(notes.Missing, shown)
		}
	}
	return nil
}
