package compare

import (
	"cmp"
	"path"
	"slices"

	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/state"
)

// Change is a path that differs. One of the two may be nil.
type Change struct{ From, To *state.Entry }

// Entry returns either side, for what they have in common.
func (c Change) Entry() *state.Entry { return cmp.Or(c.From, c.To) }

// IsForeign reports whether the change is the work of another worktree.
func (c Change) IsForeign() bool { return c.From.Has(state.Foreign) || c.To.Has(state.Foreign) }

// Matters reports whether a person would call it a change. Git's housekeeping is none, nor is new ignored output.
func (c Change) Matters() bool {
	switch e := c.Entry(); {
	case c.IsForeign(), e.Gap == state.Own, c.From == nil && e.Gap == state.Ignored:
		return false
	case e.Role() == gitdir.Object:
		return c.From.IsFile()
	default:
		return e.Role() != gitdir.Trace && e.Role() != gitdir.Packed
	}
}

// Changes returns, in the order of their paths, the differences at the paths that both views know about.
func (s Span) Changes() (changes []Change) {
	for path, from := range s.Start.Paths {
		if to, known := s.End.At(path); known && !s.Start.Same(from, to) {
			changes = append(changes, Change{from, to})
		}
	}
	for path, to := range s.End.Paths {
		if from, known := s.Start.At(path); known && from == nil {
			changes = append(changes, Change{nil, to})
		}
	}
	slices.SortFunc(changes, ByPath)
	return changes
}

// Stirred returns what is ignored at both ends, and was written to. Of a folder, that shows only if a name came or went at its top.
func (s Span) Stirred() (found []*state.Entry) {
	for i := range s.Start.Entries {
		was := &s.Start.Entries[i]
		if was.Gap != state.Ignored || path.Base(was.Path) == state.PythonCache {
			continue
		}
		if is := s.End.Paths[was.Path]; is != nil && is.Gap == state.Ignored && is.Modified != was.Modified {
			found = append(found, was)
		}
	}
	return found
}

// ByPath sorts a folder before what is in it.
func ByPath(a, b Change) int { return cmp.Compare(a.Entry().Path, b.Entry().Path) }

// Overall returns what the spans, oldest first, changed. Where something else changed
// a path between two of them, it has a change for each, so that none has the other's work.
func Overall(spans []Span) (changes []Change) {
	latest := map[string]int{}
	for _, span := range spans {
		for _, c := range span.Changes() {
			if i, seen := latest[c.Entry().Path]; seen && span.Start.Same(changes[i].To, c.From) {
				changes[i].To = c.To
			} else {
				latest[c.Entry().Path], changes = len(changes), append(changes, c)
			}
		}
	}
	changes = slices.DeleteFunc(changes, func(c Change) bool { return spans[0].Start.Same(c.From, c.To) })
	slices.SortStableFunc(changes, ByPath)
	return changes
}

// IsRepository reports whether a git folder came or went as a whole.
func (c Change) IsRepository() bool {
	e := c.Entry()
	return e.GitLength > 0 && e.GitLength == len(e.Path) && (c.From == nil || c.To == nil)
}

// IsUnder reports whether e is in one of these git folders.
func IsUnder(folders map[string]bool, e *state.Entry) bool {
	for folder := e.GitFolder(); folder != ""; folder, _ = state.Split(folder) {
		if folders[folder] {
			return true
		}
	}
	return false
}

// IsSpokenFor reports whether the first of the sorted changes is a plain folder that came or went with files in it.
func IsSpokenFor(changes []Change) bool {
	c, e := changes[0], changes[0].Entry()
	if !e.IsFolder() || c.From != nil && c.To != nil || c.IsRepository() {
		return false
	}
	i, _ := slices.BinarySearchFunc(changes, e.Path+"/", func(c Change, path string) int { return cmp.Compare(c.Entry().Path, path) })
	return i < len(changes) && state.Within(changes[i].Entry().Path, e.Path)
}
