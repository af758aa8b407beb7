// Package compare finds what differs between two states.
package compare

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/state"
	"kumi/cmd/checkpoint/internal/store"
)

// View is a state as git would see it: a packed ref is a file like a loose one, though with no inode.
type View struct {
	*state.State
	Paths map[string]*state.Entry
	store *store.Store
}

// Span is the views before and after some changes.
type Span struct{ Start, End *View }

// See returns the view of a state.
func See(from *store.Store, s *state.State) (*View, error) {
	v := &View{s, make(map[string]*state.Entry, len(s.Entries)), from}
	var packed, foreignHeads []*state.Entry
	for i := range s.Entries {
		e := &s.Entries[i]
		v.Paths[e.Path] = e
		switch {
		case e.GitLength == 0 || !e.IsFile():
		case e.InGit() == "packed-refs":
			packed = append(packed, e)
		case e.InGit() == "HEAD" && e.Has(state.Foreign):
			foreignHeads = append(foreignHeads, e)
		}
	}
	for _, e := range packed {
		content, err := from.Read(e)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.Shown(), err)
		}
		for name, hash := range gitdir.PackedRefs(content) {
			path := e.GitFolder() + "/" + name
			if loose := v.Paths[path]; loose == nil || loose.IsFolder() {
				stat := state.Stat{Mode: unix.S_IFREG | e.Mode&0o666, Owner: e.Owner, Group: e.Group, Size: int64(len(hash) + 1)}
				v.Paths[path] = &state.Entry{Path: path, Content: hash + "\n", GitLength: e.GitLength, Traits: e.Traits & state.Foreign, Stat: stat}
			}
		}
	}
	for _, head := range foreignHeads {
		v.disown(head)
	}
	return v, nil
}

// disown marks what another worktree is at work on.
func (v *View) disown(head *state.Entry) {
	paths := []string{head.GitFolder() + "/logs/HEAD"}
	if branch := v.Branch(head); branch != "" {
		common := gitdir.Common(head.GitFolder())
		paths = append(paths, branch, common+"/logs"+branch[len(common):])
	}
	for _, path := range paths {
		if e := v.Paths[path]; e != nil {
			marked := *e
			marked.Traits |= state.Foreign
			v.Paths[path] = &marked
		}
	}
}

// Branch returns the path of the ref that a HEAD names, if it names one.
func (v *View) Branch(head *state.Entry) string {
	content, _ := v.store.Read(head) // then it names none
	if branch := gitdir.Branch(content); branch != "" {
		return gitdir.Common(head.GitFolder()) + "/" + branch
	}
	return ""
}

// Rebased returns the path of the branch that a rebase under way in a git folder will move, if there is one.
func (v *View) Rebased(folder string) string {
	name, _ := v.store.Read(cmp.Or(v.Paths[folder+"/rebase-merge/head-name"], v.Paths[folder+"/rebase-apply/head-name"])) // then there is none
	if len(name) == 0 {
		return ""
	}
	return gitdir.Common(folder) + "/" + strings.TrimSpace(string(name))
}

// Clone returns a view whose paths may be changed.
func (v *View) Clone() *View { return &View{v.State, maps.Clone(v.Paths), v.store} }

// At returns what is at path, which is nil if nothing is. It is not known below a folder that was not listed.
func (v *View) At(path string) (e *state.Entry, known bool) {
	if e := v.Paths[path]; e != nil {
		return e, true
	}
	if filepath.IsAbs(path) && (v.Outside == "" || !state.Within(path, v.Outside)) {
		return nil, false
	}
	for folder := path; folder != ""; {
		folder, _ = state.Split(folder)
		if above := v.Paths[folder]; above != nil {
			inRefs := above.GitLength > 0 && state.Within(path, above.GitFolder()+"/refs")
			return nil, (above.IsHeld() || above.IsFile()) && (!inRefs || !v.Paths[above.GitFolder()+"/packed-refs"].IsGap())
		}
	}
	return nil, true
}

// Same reports whether two entries, either of which may be nil, mean the same.
func (v *View) Same(a, b *state.Entry) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.IsFolder() && b.IsFolder():
		return a.Mode == b.Mode && (a.Gap == b.Gap || a.Gap == state.Ignored || b.Gap == state.Ignored)
	case a.Gap == state.Ignored && b.Gap == state.Ignored:
		return true
	case a.IsGap() || b.IsGap():
		return a.Untouched(b.Stat)
	case a.Content == b.Content && a.Size == b.Size:
		return a.Mode == b.Mode || a.IsLink() && b.IsLink() || a.IsFile() && b.IsFile() && a.Role() > gitdir.Plain
	}
	return a.IsFile() && b.IsFile() && a.Role() == gitdir.Index && v.stageTheSame(a, b)
}

func (v *View) stageTheSame(a, b *state.Entry) bool {
	first, errA := v.store.Read(a)
	second, errB := v.store.Read(b)
	return cmp.Or(errA, errB) == nil && gitdir.StageTheSame(first, second)
}

// Unstaged stores and returns the index now with the change taken back, as gitdir.TakeBack makes it, or else nil.
func (v *View) Unstaged(c Change, now *state.Entry) (e *state.Entry, whole bool) {
	start, errStart := v.store.Read(c.From)
	end, errEnd := v.store.Read(c.To)
	content, errNow := v.store.Read(now)
	if content, whole = gitdir.TakeBack(start, end, content); content == nil || cmp.Or(errStart, errEnd, errNow) != nil {
		return nil, false
	}
	merged := *now
	// With the older time, git doubts each entry that either index would have had it doubt.
	merged.Size, merged.Modified = int64(len(content)), min(now.Modified, c.From.Modified)
	if v.store.Hold(&merged, content) != nil {
		return nil, false
	}
	return &merged, whole
}
