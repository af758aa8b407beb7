package walk

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"kumi/cmd/pack/internal/git"
	"kumi/lib/dirs"
	"kumi/lib/glob"
	"kumi/lib/term"
)

// tree is a repository's work tree, or what stands for one where there is none.
type tree struct {
	// root, like every folder's path here, has no symlink in it and ends in a slash.
	root         string
	isRepository bool
	// settings has the rules that come from no .gitignore.
	settings func() (treeSettings, error)
	tracked  func() git.Paths
	changed  func() (git.Paths, error)
}

type treeSettings struct {
	rules    *glob.Layer
	foldCase bool
}

func (w *walker) newTree(ctx context.Context, root string, isRepository bool) *tree {
	t := &tree{root: root, isRepository: isRepository}
	t.settings = sync.OnceValues(func() (treeSettings, error) { return t.readSettings(ctx) })
	t.changed = sync.OnceValues(func() (git.Paths, error) { return git.Changed(ctx, root, w.Changed) })
	t.tracked = sync.OnceValue(func() git.Paths {
		paths, err := git.Tracked(ctx, root)
		if err != nil && ctx.Err() == nil {
			term.Warn("%v; so a file that an ignore rule matches is left out even if it is tracked", err)
		}
		return paths
	})
	return t
}

func (t *tree) readSettings(ctx context.Context) (treeSettings, error) {
	settings, err := git.SettingsIn(ctx, t.root)
	if err != nil {
		return treeSettings{}, err
	}
	found := treeSettings{foldCase: settings.IgnoreCase}
	if found.rules, err = found.rules.Read(settings.ExcludesFile, t.root, found.foldCase); err == nil && t.isRepository {
		_, common := dirs.Git(t.root)
		found.rules, err = found.rules.Read(filepath.Join(common, "info/exclude"), t.root, found.foldCase)
	}
	return found, err
}

// folder is the rules that hold in one.
type folder struct {
	path        string
	tree        *tree
	gitignores  *glob.Layer
	kumiignores *glob.Layer
	// state is what the rules above it say of the folder itself.
	state state
}

type state int

const (
	wanted state = iota
	// gitIgnored leaves in what is tracked.
	gitIgnored
	kumiIgnored
)

// judge takes the full path of something in the folder.
func (f *folder) judge(path string, isFolder bool) state {
	if f.state == kumiIgnored || path[len(f.path):] == ".git" {
		return kumiIgnored
	}
	switch verdict := f.kumiignores.Judge(path, isFolder); {
	case verdict == glob.Ignored:
		return kumiIgnored
	case verdict == glob.Unmatched && (f.state == gitIgnored || f.gitignores.Judge(path, isFolder) == glob.Ignored):
		return gitIgnored
	}
	return wanted
}

// leadsTo reports whether path is among paths, or is a folder with some of them.
func (t *tree) leadsTo(paths git.Paths, path string, isFolder bool) bool {
	path = path[len(t.root):]
	if runtime.GOOS == "darwin" { // git composes the accents that Finder stores apart
		path = norm.NFC.String(path)
	}
	return paths.Has(path) || isFolder && len(paths.Below(path+"/")) > 0
}

// hides reports whether something in that state stays out of a walk.
func (f *folder) hides(s state, path string, isFolder bool) bool {
	if s == gitIgnored && f.tree.isRepository {
		return !f.tree.leadsTo(f.tree.tracked(), path, isFolder)
	}
	return s != wanted
}

// enter returns the folder at path, which inherits from parent. Has tells which names it may hold.
func (w *walker) enter(ctx context.Context, parent folder, path string, s state, has func(name string) bool) (*folder, error) {
	f := parent
	f.path, f.state = path, s
	isRepository := has(".git")
	if isRepository || f.tree == nil {
		f.tree = w.newTree(ctx, path, isRepository)
		if f.state == gitIgnored { // a submodule, which is tracked
			f.state = wanted
		}
	}
	settings, err := f.tree.settings()
	if f.tree != parent.tree {
		f.gitignores = settings.rules
	}
	if err == nil && has(".gitignore") {
		f.gitignores, err = f.gitignores.Read(path+".gitignore", path, settings.foldCase)
	}
	if err == nil && has(".kumiignore") {
		f.kumiignores, err = f.kumiignores.Read(path+".kumiignore", path, settings.foldCase)
	}
	return &f, err
}

// folderAt finds the rules for a folder that no walk led to. They start at the root of its repository.
// Outside of one they start at the working directory or, for what is not below that, at start.
func (w *walker) folderAt(ctx context.Context, path, start string) (*folder, error) {
	if f, known := w.folders[path]; known {
		return f, nil
	}
	has := func(name string) bool { return exists(path + name) }
	parent, s := &folder{}, wanted
	above := withSlash(filepath.Dir(filepath.Clean(path)))
	if path != "/" && (strings.HasPrefix(above, w.here) || strings.HasPrefix(above, start) || !has(".git") && dirs.Repository(above) != "") {
		var err error
		if parent, err = w.folderAt(ctx, above, start); err != nil {
			return nil, err
		}
		s = parent.judge(path[:len(path)-1], true)
	}
	f, err := w.enter(ctx, *parent, path, s, has)
	w.folders[path] = f
	return f, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func withSlash(path string) string { return strings.TrimSuffix(path, "/") + "/" }
