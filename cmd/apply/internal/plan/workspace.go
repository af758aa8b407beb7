package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"

	"kumi/cmd/apply/internal/text"
	"kumi/cmd/apply/internal/tree"
	"kumi/lib/exit"
	"kumi/lib/gitdiff"
)

// Scope says which files a reply may change.
type Scope struct {
	// Files are the only ones, unless there are none.
	Files []string
	// New allows files that do not exist yet as well.
	New bool
}

// workspace is the tree as the blocks so far have left it.
type workspace struct {
	root  *tree.Tree
	scope Scope
	// allowed holds the resolved paths of the scope's files.
	allowed map[string]bool
	// byName is by the paths that the reply gives, and byPath by resolved ones.
	byName, byPath map[string]*place
	byInode        map[[2]uint64]*place
	places         []*place
	// folders are those that new files need.
	folders map[string]bool
	known   map[string]bool
	// consulted are files that were read only to understand the reply, and may be outside the scope.
	consulted map[string]*place
}

// place is a path, with what is there on disk and what is there now. Nil is no file.
type place struct {
	path string
	was  *tree.File
	now  *file
	// masks are those in the file's own text, once a block has had one.
	masks map[string]bool
}

// file is content, which a rename takes to another place.
type file struct {
	tree.File
	doc *text.Document
}

func (f *file) document() (doc *text.Document, err error) {
	if f.doc == nil {
		f.doc, err = text.Parse(f.Content)
	}
	return f.doc, err
}

func (f *file) setExecutable(executable bool) {
	if !executable {
		f.Mode &^= 0o111
	} else if f.Mode&0o100 == 0 {
		f.Mode |= f.Mode & 0o444 >> 2
	}
}

func newWorkspace(root *tree.Tree, scope Scope) (*workspace, error) {
	w := &workspace{
		root: root, scope: scope, allowed: map[string]bool{}, byName: map[string]*place{}, byPath: map[string]*place{},
		byInode: map[[2]uint64]*place{}, folders: map[string]bool{}, known: map[string]bool{}, consulted: map[string]*place{},
	}
	for _, name := range scope.Files {
		path, err := root.Resolve(name)
		if err != nil || !root.Has(name) {
			// The shell completes names from the working directory, not from the root.
			here, _ := filepath.Abs(name)
			if completed, otherErr := root.Resolve(here); otherErr == nil && root.Has(completed) {
				path, err = completed, nil
			}
		}
		if err != nil {
			return nil, exit.Errorf(exit.Usage, "%s: %w", name, err)
		}
		w.allowed[path] = true
	}
	return w, nil
}

func (w *workspace) knows(name string) bool {
	known, asked := w.known[name]
	if !asked {
		known = w.allowed[name] || w.root.Has(name)
		w.known[name] = known
	}
	return known
}

// holds reports whether a file exists and has lines, if any are given.
func (w *workspace) holds(name string, lines []string) bool {
	if len(lines) == 0 {
		return w.root.Has(name)
	}
	seen := w.consulted[name]
	if seen == nil {
		seen = &place{}
		seen.path, _ = w.root.Resolve(name)
		if was, _ := w.root.Read(seen.path); was != nil {
			seen.now = &file{File: *was}
		}
		w.consulted[name] = seen
	}
	found := cmp.Or(w.byPath[seen.path], seen).now
	if found == nil {
		return false
	}
	doc, err := found.document()
	return err == nil && doc.Find(lines, nil) != nil
}

func (w *workspace) only() string {
	for path := range w.allowed {
		if len(w.allowed) == 1 {
			return path
		}
	}
	return ""
}

// open returns the place that a reply's path names.
func (w *workspace) open(name string) (*place, error) {
	if w.byName[name] != nil {
		return w.byName[name], nil
	}
	path, err := w.root.Resolve(name)
	if err == nil && w.byPath[path] == nil {
		err = w.load(path)
	}
	if _, refused := errors.AsType[tree.NotAllowed](err); err != nil && !refused {
		return nil, machineFault{fmt.Errorf("cannot read %s: %w; nothing was changed", gitdiff.Quote(name), err)}
	}
	w.byName[name] = w.byPath[path]
	return w.byPath[path], err
}

func (w *workspace) load(path string) error {
	if len(w.allowed) > 0 && !w.allowed[path] && (!w.scope.New || w.root.Has(path)) {
		return tree.NotAllowed(fmt.Sprintf("the file may not be changed; edit only %.1000s", strings.Join(w.scope.Files, ", ")))
	}
	was, err := w.root.Read(path)
	if err != nil {
		return err
	}
	at := &place{path: path, was: was}
	if was != nil {
		stat := was.Info.Sys().(*syscall.Stat_t)
		inode := [2]uint64{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is signed on macOS
		if twin := w.byInode[inode]; twin != nil && os.SameFile(twin.was.Info, was.Info) {
			return tree.NotAllowed(fmt.Sprintf("it is the same file as %s; use one name for it", gitdiff.Quote(twin.path)))
		}
		w.byInode[inode], at.now = at, &file{File: *was}
	}
	w.byPath[path], w.places = at, append(w.places, at)
	return nil
}

// makeRoom checks that a new file can be made beside the reply's other new files.
func (w *workspace) makeRoom(at *place) error {
	if at.was == nil && strings.ContainsFunc(at.path, func(r rune) bool { return unicode.IsControl(r) || r == '\\' }) {
		return errors.New("the new name has a control character or a backslash; choose a plain one, with / between its parts")
	}
	clash := w.folders[at.path]
	for dir := filepath.Dir(at.path); dir != "."; dir = filepath.Dir(dir) {
		clash = clash || w.byPath[dir] != nil && w.byPath[dir].now != nil
		w.folders[dir] = true
	}
	if clash {
		return errors.New("the reply uses one name for a file and for a folder; choose another path")
	}
	return nil
}

// newFileMode is before the umask.
const newFileMode fs.FileMode = 0o666

// collect compares what is in each place now with what was.
func (w *workspace) collect(plan *Plan) {
	renamed := map[string]bool{}
	for _, at := range w.places {
		if at.now != nil && at.was == nil && at.now.Info != nil && w.byPath[at.now.Source].now == nil {
			renamed[at.now.Source] = true
		}
	}
	for _, at := range w.places {
		change, shown, was := tree.Change{Path: at.path, Old: at.was}, gitdiff.File{}, at.was
		if at.now != nil {
			if at.now.doc != nil {
				at.now.Content, shown.Origins = at.now.doc.Content(), at.now.doc.Origins
			}
			if renamed[at.now.Source] {
				was = w.byPath[at.now.Source].was
			}
			change.New, shown.To, shown.New, shown.NewMode = &at.now.File, at.path, at.now.Content, at.now.Mode
		}
		if was != nil {
			shown.From, shown.Old, shown.OldMode = was.Source, was.Content, was.Mode
		}
		if shown.From == shown.To && shown.Old == shown.New && shown.OldMode == shown.NewMode {
			continue
		}
		if plan.Changes = append(plan.Changes, change); !renamed[at.path] {
			plan.Files = append(plan.Files, shown)
		}
	}
}
