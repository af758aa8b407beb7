package scan

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/state"
	"kumi/lib/glob"
)

// workTree is the files of one repository.
type workTree struct {
	// prefix is its full path, with a slash.
	prefix string
	// tracked returns sorted paths. It is needed only where a folder is ignored.
	tracked func() []string
}

// newTree also returns the rules that hold at its top. Own is its git folder, if that is known.
func newTree(prefix, own string, read func(path string, most int64) []byte) (*workTree, *glob.Layer) {
	if own == "" {
		return &workTree{prefix, func() []string { return nil }}, usersRules(prefix)
	}
	tracked := sync.OnceValue(func() (paths []string) {
		index, _ := gitdir.ReadIndex(read(own+"/index", largestIndex))
		if index.Shared != "" {
			shared, _ := gitdir.ReadIndex(read(own+"/"+index.Shared, largestIndex))
			index.Staged = append(index.Staged, shared.Staged...)
		}
		for _, entry := range index.Staged {
			paths = append(paths, entry.Path)
		}
		slices.Sort(paths)
		return paths
	})
	return &workTree{prefix, tracked}, usersRules(prefix).Under(read(gitdir.Common(own)+"/info/exclude", largestRules), prefix, false)
}

// gitFolderOf returns, as a path of the state, the git folder of a work tree. It is empty if that is out of reach.
func (w *walker) gitFolderOf(tree string) string {
	own := state.Join(tree, ".git")
	if folder, err := w.Open(own, unix.O_DIRECTORY); err == nil {
		_ = folder.Close()
		return own
	}
	pointer := w.read(own, unix.PathMax)
	if pointer == nil {
		return ""
	}
	own = resolved(gitdir.Pointer(w.full(tree), pointer))
	if inner, inside := strings.CutPrefix(own, w.prefix("")); inside {
		return inner
	}
	if w.outsidePath != "" && state.Within(own, w.outsidePath) {
		return own
	}
	return ""
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// findOutside returns the git folder of a workspace that is a linked worktree or a submodule.
// Anything in the workspace can write the .git file, so the folder must name the workspace in turn.
func (w *walker) findOutside() string {
	var outside string
	if pointer := w.read(".git", unix.PathMax); pointer != nil {
		if own := resolved(gitdir.Pointer(w.Workspace, pointer)); !strings.HasPrefix(own+"/", w.prefix("")) && w.isNamedBy(own) {
			outside = gitdir.Common(own)
		}
	}
	for _, earlier := range w.Earlier { // the .git file may be gone by now
		if earlier.Outside != "" {
			outside = earlier.Outside
			break
		}
	}
	w.isSubmodule = outside != "" && w.isNamedBy(outside)
	return outside
}

func (w *walker) isNamedBy(own string) bool {
	if gitdir.Common(own) != own {
		return w.treeOf(own, readUsers(own+"/gitdir", unix.PathMax)) == w.Workspace
	}
	tree := gitdir.Setting(readUsers(own+"/config", largestRules), "worktree")
	return tree != "" && resolved(gitdir.Pointer(own, []byte(tree))) == w.Workspace
}

// treeOf returns the linked worktree that the gitdir file in own names.
func (w *walker) treeOf(own string, pointer []byte) string {
	if !filepath.IsAbs(own) {
		own = w.full(own)
	}
	return resolved(filepath.Dir(gitdir.Pointer(own, pointer)))
}

// admitOutside reports whether a name at the top of the git folder outside is the workspace's business.
func (w *walker) admitOutside(e *state.Entry, name string) bool {
	if w.isSubmodule {
		return name != "config" && name != "hooks"
	}
	if name == "HEAD" { // which says what branch the main worktree is at work on
		e.Traits |= state.Foreign
	}
	return gitdir.IsShared(name)
}

// enterGit notices the git folder of a submodule or worktree, within another.
func (w *walker) enterGit(at *place, names []string) {
	inner := at.InGit()
	isWorktree := filepath.Dir(inner) == "worktrees"
	if !slices.Contains(names, "HEAD") || !isWorktree && !strings.HasPrefix(inner, "modules/") {
		return
	}
	at.GitLength = len(at.Path)
	if isWorktree && !strings.HasPrefix(w.treeOf(at.Path, w.read(at.Path+"/gitdir", unix.PathMax))+"/", w.prefix("")) {
		at.Traits |= state.Foreign
	}
}
