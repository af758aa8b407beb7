package restore

import (
	"slices"

	"kumi/cmd/checkpoint/internal/compare"
	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/state"
)

func unitOf(e *state.Entry) string {
	if unit := gitdir.UnitOf(e.InGit()); unit != "" && e.GitLength > 0 {
		return e.GitFolder() + "/" + unit
	}
	return ""
}

func (t *turn) isTied(e *state.Entry) bool {
	return e.GitLength > 0 && (t.tied[e.Path] || t.tied[unitOf(e)])
}

// tie keeps a restore from leaving git with half of the user's later work: a commit
// without its index, a HEAD without its branch, a stash without its log, or a rebase whose abort would drop a commit.
func (t *turn) tie() {
	t.tied = map[string]bool{}
	moved := map[string]bool{}
	for _, c := range t.since {
		// What is as it was at the start has been taken back already.
		if e := c.Entry(); e.GitLength > 0 && c.Matters() && !t.Start.Same(t.Start.Paths[e.Path], c.To) {
			moved[e.Path] = true
			if unit := unitOf(e); unit != "" {
				t.tied[unit] = true
			}
		}
	}
	var heads []*state.Entry
	for path, e := range t.target.Paths {
		if e.GitLength > 0 && e.InGit() == "HEAD" && t.End.Paths[path] != nil {
			heads = append(heads, e)
			if table := gitdir.Common(e.GitFolder()) + "/reftable"; e.Has(state.Foreign) && t.target.Paths[table] != nil {
				t.tied[table] = true // which has another worktree's branch too
			}
		}
	}
	for _, head := range heads {
		folder, branch := head.GitFolder(), t.target.Branch(head)
		index, operation := folder+"/index", folder+"/"+gitdir.Operation
		resolving := moved[index] && slices.ContainsFunc(gitdir.UnderWay, func(name string) bool { return t.End.Paths[folder+"/"+name] != nil })
		former := t.Start.Branch(t.Start.Paths[head.Path])
		noWayBack := former != branch && (moved[former] || t.target.Paths[former].Has(state.Foreign))
		if moved[head.Path] || moved[branch] || noWayBack || resolving || t.tied[operation] || t.tied[gitdir.Common(folder)+"/reftable"] {
			for _, path := range []string{head.Path, index, operation, folder + "/reftable", branch, t.target.Rebased(folder)} {
				t.tied[path] = path != ""
			}
		}
	}
}

// unstage takes a change out of an index in which more has been staged since. Otherwise the next commit would bring it back.
func (t *turn) unstage(c compare.Change, now *state.Entry) {
	merged, whole := t.target.Unstaged(c, now)
	if merged != nil {
		t.set(now.Path, merged)
	}
	if !whole {
		t.leave(c)
	}
}

// removeRepository takes away a git folder that is new, as a whole, unless it has been used since.
func (t *turn) removeRepository(folder *state.Entry) {
	if t.target.Paths[folder.Path] == nil {
		return
	}
	if slices.ContainsFunc(t.since, func(c compare.Change) bool {
		e := c.Entry()
		return state.Within(e.Path, folder.Path) && c.To != nil && (c.IsForeign() || c.Matters() && e.Role() != gitdir.Object)
	}) {
		t.left[folder.Path] = true
		return
	}
	var within []*state.Entry
	for path, e := range t.target.Paths {
		if state.Within(path, folder.Path) {
			within = append(within, e)
		}
	}
	slices.SortFunc(within, func(a, b *state.Entry) int { return compare.ByPath(compare.Change{To: a}, compare.Change{To: b}) })
	for _, e := range within {
		t.remove(e)
	}
}

// replenish puts back the objects that are missing or damaged, and what other worktrees lost.
// Objects that were pruned after the span are needed only if git's state goes back.
func (t *turn) replenish(gitChanged bool) {
	for path, was := range t.Start.Paths {
		if was.GitLength == 0 {
			continue
		}
		isObject := was.Role() == gitdir.Object
		if !isObject && !was.Has(state.Foreign) {
			continue
		}
		atEnd := t.End.Paths[path]
		now, known := t.target.At(path)
		var wanted bool
		switch {
		case !known:
		case !isObject:
			wanted = now == nil && atEnd == nil && (was.Role() == gitdir.Ref || t.End.Paths[was.GitFolder()] == nil)
		case now == nil:
			wanted = atEnd == nil || gitChanged
		default:
			wanted = now.IsHeld() && !t.Start.Same(was, atEnd) && t.Start.Same(now, atEnd)
		}
		if wanted && was.IsGap() {
			t.remark("not restored (was "+was.Gap.String()+")", was, true)
		} else if wanted {
			t.set(path, was)
		}
	}
}
