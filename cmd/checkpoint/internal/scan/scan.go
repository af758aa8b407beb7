// Package scan reads a workspace into a state, and its content into the store.
//
// It lists everything before it copies anything, so that a workspace past the
// limits is refused soon. It opens each name from its folder's descriptor,
// follows no symlink and waits on no pipe: the tree may be anybody's work.
package scan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/state"
	"kumi/cmd/checkpoint/internal/store"
	"kumi/lib/exit"
)

// The limits.
const (
	largestFile = 10 << 20
	// largestIndex is also that of packed-refs.
	largestIndex = 256 << 20
	mostNames    = 200_000
	mostBytes    = 2 << 30
	deepest      = 200
	// Of git's packs, so much is copied, and so much in all is held.
	historyCopied = 1 << 30
	historyHeld   = 16 << 30
)

// FreshMode is that of a workspace which is gone, and has to be made again.
const FreshMode = 0o700

// Request says what to read.
type Request struct {
	// Workspace is a full path with no symlink in it.
	Workspace string
	Store     *store.Store
	// Earlier are the states that this one will be compared with. It covers
	// what they cover, whatever the rules for ignoring say by now.
	Earlier []*state.State
	// Include are sorted paths that are covered even in an ignored folder.
	Include []string
}

// Take returns the state now, and a sentence for each kind of thing that it does not cover.
func Take(ctx context.Context, request Request) (now *state.State, uncovered []string, err error) {
	now = &state.State{Began: fileTime()}
	w := &walker{Request: request, ctx: ctx, spare: make(chan struct{}, helpers())}
	w.Roots, err = OpenRoots(request.Workspace, "")
	if errors.Is(err, fs.ErrNotExist) && request.Earlier != nil {
		now.Entries = []state.Entry{{Stat: state.Stat{Mode: unix.S_IFDIR | FreshMode}}}
		return now, nil, nil
	}
	if err != nil {
		return nil, nil, exit.Errorf(exit.Usage, "cannot open the workspace: %w", err)
	}
	defer w.Close()
	w.findOwnFolders()
	now.Outside = w.findOutside()
	w.openOutside(now.Outside)

	latest := make(chan *state.State, 1)
	go func() { latest <- request.Store.Latest() }()
	found := w.list(&listing{names: mostNames, bytes: mostBytes})
	if found.isOver() && request.Earlier != nil { // or one runaway command would put every file out of reach
		w.knownOnly = true
		found = w.list(&listing{names: 10 * mostNames, bytes: 10 * mostBytes})
	}
	known := <-latest
	switch {
	case ctx.Err() != nil:
		return nil, nil, context.Cause(ctx)
	case found.isOver():
		return nil, nil, fmt.Errorf("%s has more than 200,000 files or 2 GB outside ignored folders, which is too much for a checkpoint; "+
			"work in a smaller folder, or name the large ones in .gitignore", request.Workspace)
	}
	now.Entries = w.withoutPlaceholders(sorted(found.folders))
	if len(now.Entries) == 0 || now.Entries[0].Path != "" || now.Entries[0].IsGap() {
		return nil, nil, fmt.Errorf("cannot read the workspace %s: %w", request.Workspace, os.ErrPermission)
	}
	if err := w.holdAll(now, known); err != nil {
		return nil, nil, err
	}
	return now, describe(now, found.apart), nil
}

// sorted moves pointers, since entries are large.
func sorted(folders [][]state.Entry) []state.Entry {
	var order []*state.Entry
	for _, folder := range folders {
		for i := range folder {
			order = append(order, &folder[i])
		}
	}
	slices.SortFunc(order, func(a, b *state.Entry) int { return strings.Compare(a.Path, b.Path) })
	entries := make([]state.Entry, len(order))
	for i, e := range order {
		entries[i] = *e
	}
	return entries
}

// withoutPlaceholders keeps one that something has been put in, or that stands where something was.
func (w *walker) withoutPlaceholders(entries []state.Entry) []state.Entry {
	filled, kept := map[string]bool{"": true}, len(entries)
	for _, e := range slices.Backward(entries) {
		if !e.IsPlaceholder() || filled[e.Path] || w.wasHeld(e.Path) {
			folder, _ := state.Split(e.Path)
			filled[folder], kept = true, kept-1
			entries[kept] = e
		}
	}
	return entries[kept:]
}

// Generated names the ignored folders that tools can make again. They are kept apart, or they would crowd out a folder of data.
func Generated(now *state.State) []string {
	var remarks state.Remarks
	for i := range now.Entries {
		if e := &now.Entries[i]; e.Has(state.Generated) {
			remarks.Add("not covered (ignored, and made by a tool)", e.Shown())
		}
	}
	return remarks.Sentences()
}

func describe(now *state.State, apart []string) []string {
	var remarks state.Remarks
	inSparse := func(path string) bool {
		folder, _ := state.Split(path)
		return now.Find(folder).Has(state.Sparse)
	}
	for i := range now.Entries {
		switch e := &now.Entries[i]; {
		case e.Has(state.Linked):
			remarks.Add("too large to copy, and so safe from deletion but not from being overwritten", e.Shown())
		case e.Gap == state.Own, e.Has(state.Generated), e.Gap == state.Held && !e.Has(state.Sparse), inSparse(e.Path) && (e.Gap == state.Ignored || e.Has(state.Sparse)):
		case e.Has(state.Sparse):
			remarks.Add("not covered (ignored)", "the rest of "+e.Shown())
		case e.Gap == state.Large && e.GitLength == 0:
			remarks.Add("not covered (over 10 MB)", e.Shown())
		default:
			remarks.Add("not covered ("+e.Gap.String()+")", e.Shown())
		}
	}
	slices.Sort(apart)
	for _, folder := range apart {
		remarks.Add("not covered (git's state, which is outside the workspace)", state.Shown(folder))
	}
	return remarks.Sentences()
}
