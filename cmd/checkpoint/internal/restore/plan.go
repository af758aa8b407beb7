// Package restore takes changes back.
//
// A path is put back only if it is still as the changes left it, and only if the
// store holds what is there now, so that a restore can lose nothing.
package restore

import (
	"maps"
	"path/filepath"
	"slices"

	"kumi/cmd/checkpoint/internal/compare"
	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/scan"
	"kumi/cmd/checkpoint/internal/state"
)

// Plan is what a restore will do, and what it will not.
type Plan struct {
	// Steps lead from what is there now to what is wanted, in the order of their paths.
	Steps []compare.Change
	// Incomplete is set if something that matters stays for lack of cover.
	Incomplete bool

	workspace   string
	now, target *compare.View
	left        map[string]bool
	uncovered   state.Remarks
	remarked    map[string]bool
}

// Make plans to take the spans back, which are given oldest first.
func Make(workspace string, now *compare.View, spans []compare.Span) *Plan {
	p := &Plan{workspace: workspace, now: now, target: now.Clone(), left: map[string]bool{}, remarked: map[string]bool{}}
	for _, span := range slices.Backward(spans) {
		p.takeBack(span)
	}
	p.keepFolders()
	p.makeFolders(spans)
	p.Steps = p.steps()
	return p
}

// Left returns the paths that were changed since, and so stay.
func (p *Plan) Left() []string { return slices.Sorted(maps.Keys(p.left)) }

// Uncovered says what else stays.
func (p *Plan) Uncovered() []string { return p.uncovered.Sentences() }

func (p *Plan) remark(remark string, e *state.Entry, matters bool) {
	if !p.remarked[e.Path] {
		p.remarked[e.Path], p.Incomplete = true, p.Incomplete || matters
		p.uncovered.Add(remark, e.Shown())
	}
}

func (p *Plan) set(path string, e *state.Entry) {
	if e == nil {
		delete(p.target.Paths, path)
	} else {
		p.target.Paths[path] = e
	}
}

func (p *Plan) leave(c compare.Change) {
	if c.Matters() {
		p.left[c.Entry().Subject()] = true
	}
}

// turn is the taking back of one span.
type turn struct {
	*Plan
	compare.Span
	// since is what has changed after its end.
	since []compare.Change
	// tied are git's paths and units that stay, because one that they depend on has changed since.
	tied map[string]bool
	// inodes are those that its start holds.
	inodes map[uint64]bool
	// moved has the answers of movedIn.
	moved map[string]*state.Entry
}

func (p *Plan) takeBack(span compare.Span) {
	t := turn{Plan: p, Span: span, since: compare.Span{Start: span.End, End: p.target}.Changes(), inodes: map[uint64]bool{}, moved: map[string]*state.Entry{}}
	t.tie()
	for i := range span.Start.Entries {
		if e := &span.Start.Entries[i]; e.IsHeld() {
			t.inodes[e.Inode] = true
		}
	}
	gitChanged, newRepositories := false, map[string]bool{}
	for _, c := range span.Changes() {
		e := c.Entry()
		switch role := e.Role(); {
		case c.IsForeign(), role == gitdir.Packed, role == gitdir.Object, e.Gap == state.Own, compare.IsUnder(newRepositories, e):
		case c.IsRepository() && c.From == nil && e.IsHeld():
			newRepositories[e.Path] = true
			t.removeRepository(e)
		default:
			gitChanged = gitChanged || e.GitLength > 0 && c.Matters()
			t.revert(c)
		}
	}
	t.replenish(gitChanged)
	for _, e := range span.Stirred() {
		t.remark("not restored (ignored, and changed)", e, false)
	}
}

func (t *turn) revert(c compare.Change) {
	e := c.Entry()
	now, known := t.target.At(e.Path)
	bothFolders := c.From.IsFolder() && c.To.IsFolder()
	if bothFolders && c.From.IsHeld() && c.To.IsGap() {
		t.remark("not restored (what is in it was "+c.To.Gap.String()+")", e, true)
	}
	switch {
	case known && t.target.Same(now, c.From):
		delete(t.left, e.Path) // to a later span it looked like the user's work
	case c.From.IsGap() && !bothFolders:
		t.remark("not restored (was "+c.From.Gap.String()+")", e, c.Matters())
	case !known, t.isTied(e), now.Has(state.Foreign):
		t.leave(c)
	case e.Role() == gitdir.Index && now.IsHeld() && !t.target.Same(now, c.To):
		t.unstage(c, now)
	case t.left[e.Path] && e.Role() != gitdir.Index:
	case now == nil && (c.To.IsGap() && !bothFolders || c.From != nil && c.To != nil && c.From.IsFolder() != c.To.IsFolder()):
		t.set(e.Path, c.From) // room was made for it, by the user or by a restore that was cut short
	case now.IsFolder() && c.From.IsFolder() && !c.To.IsFolder():
	case now.IsFolder() && bothFolders && now.Mode == c.To.Mode:
		mended := *now
		mended.Mode = c.From.Mode
		t.set(e.Path, &mended)
	case (now.IsGap() || now.IsFolder()) && c.To.IsGap() && c.From == nil:
		t.remark("not removed ("+c.To.Gap.String()+")", now, c.Matters())
	case now.IsGap() && c.To.IsGap():
		t.remark("not restored (what is there now is "+now.Gap.String()+"; move it away, and restore again)", e, c.Matters())
	case !t.target.Same(now, c.To) || now.IsGap():
		t.leave(c)
	case c.From == nil:
		t.remove(now)
	default:
		t.set(e.Path, c.From)
	}
}

// remove spares what was moved in from where the checkpoint did not reach, since it could not be put back there.
func (t *turn) remove(e *state.Entry) {
	switch moved := t.movedIn(e.Path); {
	case e.IsPlaceholder():
	case moved != nil:
		t.remark("not removed (moved here from a place that is not covered)", moved, true)
	case e.IsGap():
		t.remark("not removed ("+e.Gap.String()+")", e, true)
	default:
		t.set(e.Path, nil)
	}
}

// movedIn returns the topmost of a new path and its new folders that is older than the span, and that its start does not hold.
func (t *turn) movedIn(path string) *state.Entry {
	found, asked := t.moved[path]
	if asked || t.Start.Paths[path] != nil {
		return found
	}
	folder, _ := state.Split(path)
	if found = t.movedIn(folder); found == nil {
		full := path
		if !filepath.IsAbs(path) {
			full = filepath.Join(t.workspace, path)
		}
		if e := t.now.Paths[path]; e != nil && e.Inode != 0 && !e.IsPlaceholder() && !t.inodes[e.Inode] && scan.Predates(full, t.Start.Began) {
			found = e
		}
	}
	t.moved[path] = found
	return found
}

func (p *Plan) steps() (steps []compare.Change) {
	for path, from := range p.now.Paths {
		if to := p.target.Paths[path]; to != from && !p.now.Same(from, to) {
			steps = append(steps, compare.Change{From: from, To: to})
		}
	}
	for path, to := range p.target.Paths {
		if p.now.Paths[path] == nil {
			steps = append(steps, compare.Change{To: to})
		}
	}
	slices.SortFunc(steps, compare.ByPath)
	return steps
}
