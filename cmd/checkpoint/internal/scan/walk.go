package scan

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/state"
	"kumi/lib/glob"
)

type walker struct {
	Request
	*Roots
	ctx context.Context
	// spare has a place for each goroutine that may help.
	spare chan struct{}
	own   []unix.Stat_t
	// isSubmodule is set if the git folder outside is the workspace's alone.
	isSubmodule bool
	knownOnly   bool
}

func helpers() int { return min(runtime.GOMAXPROCS(0), 8) }

// listing is what a walk has found.
type listing struct {
	// names and bytes are the limits.
	names, bytes         int64
	seenNames, seenBytes atomic.Int64
	walks                sync.WaitGroup

	mutex   sync.Mutex
	folders [][]state.Entry
	// apart are the work trees whose git folder is out of reach.
	apart []string
}

func (l *listing) isOver() bool { return l.seenNames.Load() > l.names || l.seenBytes.Load() > l.bytes }

func (l *listing) add(folders [][]state.Entry, apart ...string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.folders, l.apart = append(l.folders, folders...), append(l.apart, apart...)
}

// place is a folder, with what it hands down to those in it.
type place struct {
	state.Entry
	found *listing
	depth int
	rules *glob.Layer
	tree  *workTree
	// onTrial is set within a folder that is covered only if it is small.
	onTrial bool
}

func (w *walker) list(found *listing) *listing {
	tops := []place{w.top(found)}
	if w.outsidePath != "" {
		tops = append(tops, place{Entry: state.Entry{Path: w.outsidePath, GitLength: len(w.outsidePath)}, found: found})
	}
	for _, at := range tops {
		at.Mode = unix.S_IFDIR
		var stat unix.Stat_t
		folder, err := w.Open(at.Path, unix.O_DIRECTORY)
		if err == nil && unix.Fstat(int(folder.Fd()), &stat) == nil {
			at.Stat = state.StatOf(&stat)
		}
		w.walk(folder, at)
	}
	found.walks.Wait()
	return found
}

// walk lists a folder, itself included, and closes it. It is nil if it could not be opened.
func (w *walker) walk(folder *os.File, at place) {
	defer folder.Close()
	names, err := w.namesIn(folder, at.found)
	if err != nil {
		at.Gap, at.Traits, names = state.Unreadable, at.Traits&^state.Sparse, nil
	}
	if at.GitLength > 0 {
		w.enterGit(&at, names)
	} else {
		w.learnRules(&at, names)
	}
	entries := append(make([]state.Entry, 0, 1+len(names)), at.Entry)
	for _, name := range names {
		if at.found.isOver() || w.ctx.Err() != nil {
			return
		}
		e, listed := w.look(folder, at, name)
		switch {
		case !listed:
		case e.IsFolder() && e.Gap == state.Held:
			w.descend(folder, at, e)
		default:
			entries = append(entries, e)
		}
	}
	at.found.add([][]state.Entry{entries})
}

func (w *walker) namesIn(folder *os.File, found *listing) (names []string, err error) {
	for !found.isOver() && w.ctx.Err() == nil {
		some, err := folder.Readdirnames(4096)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		names = append(names, some...)
		found.seenNames.Add(int64(len(some)))
	}
	return names, nil
}

// look makes the entry for one name, and reports whether it belongs in the state.
func (w *walker) look(folder *os.File, at place, name string) (e state.Entry, listed bool) {
	var stat unix.Stat_t
	err := StatAt(folder, name, &stat)
	if errors.Is(err, unix.ENOENT) || name == state.Unfinished {
		return e, false
	}
	e = state.Entry{Path: state.Join(at.Path, name), GitLength: at.GitLength, Traits: at.Traits & state.Foreign, Stat: state.StatOf(&stat)}
	if name == ".git" && e.IsFolder() && e.GitLength == 0 {
		e.GitLength = len(e.Path)
	}
	role := e.Role()
	switch {
	case role == gitdir.Fleeting, at.Path == w.outsidePath && at.Path != "" && !w.admitOutside(&e, name):
		return e, false
	case err != nil:
		e.Gap = state.Unreadable
	case role == gitdir.Bulk:
		e.Gap = state.Bulk
	case e.IsFolder() && slices.ContainsFunc(w.own, func(own unix.Stat_t) bool { return own.Ino == stat.Ino && own.Dev == stat.Dev }):
		e.Gap = state.Own
	case e.IsFolder() && at.depth == deepest:
		e.Gap = state.Deep
	case w.knownOnly && e.GitLength == 0 && !w.wasHeld(e.Path) && !w.earlierHas(e.Path, isIgnored):
		e.Gap = state.Excess
	case e.IsFolder():
	case at.Has(state.Sparse) && !w.wasHeld(e.Path) && !w.isWanted(at.tree, e.Path):
		e.Gap = state.Ignored
	case e.IsLink():
		target := make([]byte, unix.PathMax)
		if size, err := unix.Readlinkat(int(folder.Fd()), name, target); err == nil {
			e.Content = string(target[:size])
		} else {
			e.Gap = state.Unreadable
		}
	case !e.IsFile():
		e.Gap = state.Special
	case e.Size <= largestFile, e.Size <= largestIndex && (role == gitdir.Index || role == gitdir.Packed):
		at.found.seenBytes.Add(e.Size)
	case role != gitdir.Object:
		e.Gap = state.Large
	}
	return e, true
}

// descend lists a folder that is in parent, as far as the rules want it.
func (w *walker) descend(parent *os.File, at place, e state.Entry) {
	reach := w.reachInto(at, e.Path, e.GitLength > 0)
	at.Entry, at.depth = e, at.depth+1
	_, name := state.Split(e.Path)
	open := func() *os.File {
		folder, _ := OpenAt(parent, name, unix.O_DIRECTORY) // walk marks it as unreadable
		return folder
	}
	if reach == ifSmall && at.onTrial { // or a large folder would pass as many small ones
		reach = whole
	}
	if reach == ifSmall {
		trial := at
		trial.found, trial.onTrial = &listing{names: 1000, bytes: largestFile}, true
		w.walk(open(), trial)
		if trial.found.walks.Wait(); !trial.found.isOver() {
			at.found.seenNames.Add(trial.found.seenNames.Load())
			at.found.seenBytes.Add(trial.found.seenBytes.Load())
			at.found.add(trial.found.folders, trial.found.apart...)
			return
		}
	}
	switch reach {
	case none, ifSmall:
		at.found.add([][]state.Entry{{ignored(parent, e)}})
		return
	case some:
		at.Traits |= state.Sparse
	}
	folder := open()
	select {
	case w.spare <- struct{}{}:
		at.found.walks.Go(func() {
			w.walk(folder, at)
			<-w.spare
		})
	default:
		w.walk(folder, at)
	}
}
