package plan

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/secret"
)

// patrolEvery is the least pause between two rounds.
const patrolEvery = 100 * time.Millisecond

// patrol disarms what git outside would meet and no rule can hold: new repositories, and new links in any.
type patrol struct {
	// Plan is a copy, so that it may be used while the command starts.
	Plan
	// indexes keeps what was read of each, and done the work trees and git folders of this round.
	indexes map[string]indexLinks
	done    map[string]bool
	// usersLinks are the targets of the links that git folders held at the start.
	usersLinks map[string]string
}

type indexLinks struct {
	stamp stamp
	paths []string
}

// Patrol starts one. Call end when the command has ended.
//
// Until then it leaves alone a repository that only a git run in it would read, as a test's is.
func (p *Plan) Patrol() (end func()) {
	roots := slices.DeleteFunc(slices.Clone(p.roots), func(root string) bool { return !p.writable(root) })
	if len(roots) == 0 {
		return func() {}
	}
	w := &patrol{Plan: *p, indexes: map[string]indexLinks{}, usersLinks: map[string]string{}}
	w.rules = maps.Clone(p.rules)
	for folder := range p.guarded {
		eachLinkIn(folder, func(link, target string) { w.usersLinks[link] = target })
	}
	tops := slices.Concat(roots, p.found.repositories)
	ending, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		// The first round reads the indexes while the command starts, so that the last need not.
		for pause := time.Duration(0); ; {
			select {
			case <-time.After(pause):
				began := time.Now()
				w.round(findings{repositories: tops})
				pause = min(max(patrolEvery, 100*time.Since(began)), 10*patrolEvery)
			case <-ending:
				return
			}
		}
	}()
	return func() {
		close(ending)
		<-ended
		found := w.scan(roots)
		found.repositories = append(found.repositories, tops...)
		w.round(found)
	}
}

func (w *patrol) round(found findings) {
	w.seen, w.done = map[string]entry{}, map[string]bool{}
	for _, top := range found.repositories {
		w.workTree(top)
	}
	for _, folder := range found.bare {
		w.gitFolder(folder)
	}
}

func (w *patrol) isFirst(path string) bool {
	was := w.done[path]
	w.done[path] = true
	return !was
}

func (w *patrol) workTree(top string) {
	if !w.visible(top) || w.lstat(top+"/.git").err != nil || !w.isFirst(top+"/") {
		return
	}
	r := w.repositoryAt(top)
	if !slices.Contains(w.found.repositories, top) {
		w.disarmTree(top)
	}
	w.gitFolder(r.own)
	for _, path := range w.submodules(r.own) {
		w.workTree(w.resolve(top + "/" + path).path)
	}
}

func (w *patrol) gitFolder(folder string) {
	if !w.writable(folder) || !w.isFirst(folder) {
		return
	}
	if !w.guarded[folder] {
		w.disarm(folder)
	}
	// Git writes its logs and messages through a link, wherever that leads.
	if w.lstat(folder+"/HEAD").err == nil {
		eachLinkIn(folder, func(link, target string) {
			if w.usersLinks[link] != target && w.writable(link) {
				unlink(link, target)
			}
		})
	}
	w.gitFolder(w.commonOf(folder))
	for _, module := range w.modulesIn(folder + "/modules") {
		w.gitFolder(module)
	}
	trees, _ := os.ReadDir(folder + "/worktrees")
	for _, tree := range trees {
		w.gitFolder(w.resolve(folder + "/worktrees/" + tree.Name()).path)
	}
}

// eachLinkIn passes over the stores of objects, the hooks, and the git folders inside this one.
func eachLinkIn(gitFolder string, visit func(link, target string)) {
	for left := []string{""}; len(left) > 0; left = left[1:] {
		folder, err := secret.List(gitFolder + left[0])
		if os.IsPermission(err) && reopen(gitFolder+left[0]) {
			folder, _ = secret.List(gitFolder + left[0])
		}
		for _, entry := range folder.Entries {
			switch inner := left[0] + "/" + entry.Name(); {
			case entry.Type() == fs.ModeSymlink && !strings.HasPrefix(entry.Name(), ".#"): // Emacs's locks, a name that git never uses
				target, _ := os.Readlink(gitFolder + inner)
				visit(gitFolder+inner, target)
			case !entry.IsDir(), left[0] == "/objects" && len(entry.Name()) == 2:
			case !slices.Contains([]string{"/hooks", "/modules", "/worktrees", "/lfs", "/annex"}, inner):
				left = append(left, inner)
			}
		}
	}
}

func (w *patrol) submodules(folder string) []string {
	var stat unix.Stat_t
	now := time.Now()
	if unix.Stat(folder+"/index", &stat) != nil {
		return nil
	}
	links := w.indexes[folder]
	if links.stamp != stampOf(&stat) {
		if links = (indexLinks{stampOf(&stat), submodulesIn(folder)}); isSettled(&stat, now) {
			w.indexes[folder] = links
		}
	}
	return links.paths
}

// disarmTree is for a new work tree of the user's own repository, whose settings may name a folder of hooks in each tree.
// It takes only the hook that git status runs, since the others are tracked files like any.
func (w *patrol) disarmTree(top string) {
	for _, folder := range w.treeHooks {
		if hooks := w.resolve(top + "/" + folder); w.lstat(hooks.path+"/post-index-change").err == nil {
			w.setAside(hooks.path, "post-index-change", nil)
		}
	}
}
