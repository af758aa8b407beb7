package scan

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/state"
	"kumi/lib/dirs"
	"kumi/lib/glob"
)

const largestRules = 1 << 20

// reach is how much of a folder is covered.
type reach int

const (
	whole reach = iota
	// some is an ignored folder in which files are tracked, or asked for.
	some
	none
	// ifSmall is a new folder that only new rules ignore. It may be work
	// that a line in .gitignore would hide, or a new project's packages.
	ifSmall
)

func (w *walker) reachInto(at place, path string, inGit bool) reach {
	if inGit || w.earlierHas(path, func(e *state.Entry) bool { return e.IsFolder() && e.IsHeld() && !e.Has(state.Sparse) }) {
		return whole
	}
	wasIgnored := at.Has(state.Sparse) || w.earlierHas(path, isIgnored)
	switch {
	case !wasIgnored && at.rules.Judge(w.full(path), true) != glob.Ignored && !w.hidesItself(at, path), w.isWanted(at.tree, path):
		return whole
	case !wasIgnored && w.Earlier != nil && !w.firstRulesIgnore(path) && !w.leadsToWanted(at.tree, path):
		return ifSmall
	case w.wasHeld(path), w.leadsToWanted(at.tree, path):
		return some
	}
	return none
}

// hidesItself reports whether a new folder has a .gitignore that ignores all of it, as a virtualenv has. It then
// stays or goes as a whole: without that file, what stayed would be neither usable nor ignored.
func (w *walker) hidesItself(at place, folder string) bool {
	if w.Earlier == nil {
		return false
	}
	rules := (*glob.Layer)(nil).Under(w.read(folder+"/.gitignore", largestRules), "", false)
	return rules.Judge(".gitignore", false) == glob.Ignored && rules.Judge("any", true) == glob.Ignored && !w.leadsToWanted(at.tree, folder)
}

// ignored completes the entry of a folder that is not listed.
func ignored(parent *os.File, e state.Entry) state.Entry {
	_, name := state.Split(e.Path)
	var stat unix.Stat_t
	if e.Gap = state.Ignored; StatAt(parent, name, &stat) == nil {
		e.Modified = stat.Mtim.Nano()
	}
	// The mark is beside it where the folder above ignores its own content.
	marks := []string{name + "/CACHEDIR.TAG", name + "/pyvenv.cfg", "CACHEDIR.TAG", "pyvenv.cfg"}
	if name == "node_modules" || name == state.PythonCache || slices.ContainsFunc(marks, func(mark string) bool { return StatAt(parent, mark, &stat) == nil }) {
		e.Traits |= state.Generated
	}
	return e
}

func isIgnored(e *state.Entry) bool {
	return e.IsFolder() && (e.Gap == state.Ignored || e.Has(state.Sparse))
}

func (w *walker) earlierHas(path string, test func(*state.Entry) bool) bool {
	return slices.ContainsFunc(w.Earlier, func(s *state.State) bool { return test(s.Find(path)) })
}

func (w *walker) wasHeld(path string) bool { return w.earlierHas(path, (*state.Entry).IsHeld) }

// full returns a path from the root of the file system, as rules from above the workspace need it.
func (w *walker) full(path string) string { return strings.TrimSuffix(w.Workspace, "/") + "/" + path }

func (w *walker) prefix(folder string) string { return w.full(state.Join(folder, "")) }

func (w *walker) isWanted(tree *workTree, path string) bool {
	_, included := slices.BinarySearch(w.Include, path)
	_, tracked := slices.BinarySearch(tree.tracked(), w.full(path)[len(tree.prefix):])
	return included || tracked
}

func (w *walker) leadsToWanted(tree *workTree, folder string) bool {
	leads := func(paths []string, prefix string) bool {
		i, _ := slices.BinarySearch(paths, prefix)
		return i < len(paths) && strings.HasPrefix(paths[i], prefix)
	}
	return leads(w.Include, folder+"/") || leads(tree.tracked(), w.prefix(folder)[len(tree.prefix):])
}

// top returns the workspace's own place. If it is a part of a repository, the rules above it count.
func (w *walker) top(found *listing) place {
	at := place{found: found, rules: usersRules(w.prefix("")), tree: &workTree{tracked: func() []string { return nil }}}
	root := dirs.Repository(w.Workspace)
	if root == "" || root == w.Workspace {
		return at
	}
	found.add(nil, root)
	own := filepath.Join(root, ".git")
	if pointer := readUsers(own, unix.PathMax); pointer != nil {
		own = gitdir.Pointer(root, pointer)
	}
	at.tree, at.rules = newTree(strings.TrimSuffix(root, "/")+"/", own, readUsers)
	for _, folder := range slices.Backward(slices.Collect(dirs.Upwards(filepath.Dir(w.Workspace)))) {
		if prefix := strings.TrimSuffix(folder, "/") + "/"; len(folder) >= len(root) {
			at.rules = at.rules.Under(readUsers(prefix+".gitignore", largestRules), prefix, false)
		}
	}
	return at
}

func (w *walker) learnRules(at *place, names []string) {
	if slices.Contains(names, ".git") {
		own := w.gitFolderOf(at.Path)
		if own == "" {
			at.found.add(nil, at.Path)
		}
		at.tree, at.rules = newTree(w.prefix(at.Path), own, w.read)
	}
	if slices.Contains(names, ".gitignore") {
		at.rules = at.rules.Under(w.read(state.Join(at.Path, ".gitignore"), largestRules), w.prefix(at.Path), false)
	}
}

// firstRulesIgnore reports whether the workspace's rules, as the first of the earlier states has them, ignore a folder.
func (w *walker) firstRulesIgnore(folder string) bool {
	saved := func(path string) []byte {
		content, _ := w.Store.Read(w.Earlier[0].Find(path)) // without them, more is covered
		return content
	}
	rules, above := w.top(&listing{}).rules.Under(saved(".git/info/exclude"), w.prefix(""), false), ""
	for name := range strings.SplitSeq(folder, "/") {
		rules, above = rules.Under(saved(state.Join(above, ".gitignore")), w.prefix(above), false), state.Join(above, name)
	}
	return rules.Judge(w.full(folder), true) == glob.Ignored
}

func usersRules(prefix string) *glob.Layer {
	return (*glob.Layer)(nil).Under(usersExcludes(), prefix, false)
}

// usersExcludes is the ignore file that holds in all of the user's repositories.
var usersExcludes = sync.OnceValue(func() []byte {
	home := os.Getenv("HOME")
	folder := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config"), "git")
	setting := func(config string) string { return gitdir.Setting(readUsers(config, largestRules), "excludesfile") }
	file := cmp.Or(setting(home+"/.gitconfig"), setting(folder+"/config"), folder+"/ignore")
	return readUsers(dirs.Expand(file), largestRules)
})

// findOwnFolders matters where the home folder is in the workspace.
func (w *walker) findOwnFolders() {
	add := func(folder string, err error) {
		var stat unix.Stat_t
		if err == nil && unix.Stat(folder, &stat) == nil {
			w.own = append(w.own, stat)
		}
	}
	add(dirs.Data())
	add(dirs.Data("checkpoints"))
	add(dirs.State())
	add(dirs.Cache())
}
