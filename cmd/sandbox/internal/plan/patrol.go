package plan

import (
	"maps"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// patrolEvery is the pause between two looks at what a git status outside would reach.
const patrolEvery = 100 * time.Millisecond

// patrol disarms the repositories that no rule protects, because they were made after the start.
type patrol struct {
	// Plan is a copy, so that it may be used while the command starts.
	Plan
	// indexes keeps what was read of each, and done the work trees and git folders of this round.
	indexes map[string]indexLinks
	done    map[string]bool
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
	w := &patrol{Plan: *p, indexes: map[string]indexLinks{}}
	w.rules = maps.Clone(p.rules)
	tops := slices.Concat(roots, p.found.repositories)
	ending, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for {
			select {
			case <-time.After(patrolEvery):
				w.round(findings{repositories: tops})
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
	w.gitFolder(w.commonOf(folder))
	for _, module := range w.modulesIn(folder + "/modules") {
		w.gitFolder(module)
	}
	trees, _ := os.ReadDir(folder + "/worktrees")
	for _, tree := range trees {
		w.gitFolder(w.resolve(folder + "/worktrees/" + tree.Name()).path)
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
