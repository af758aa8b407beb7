package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/cmd/checkpoint/internal/compare"
	"kumi/cmd/checkpoint/internal/scan"
	"kumi/cmd/checkpoint/internal/state"
	"kumi/cmd/checkpoint/internal/store"
	"kumi/lib/dirs"
	"kumi/lib/exit"
)

// workspace is a folder with its locked store, and the states that the next scan is to be compared with.
type workspace struct{ scan.Request }

func findWorkspace(cmd *cli.Command) (string, error) {
	path, err := realPath(cmp.Or(cmd.String("workspace"), "."))
	if err != nil {
		return "", exit.Errorf(exit.Usage, "cannot find the workspace: %w; name it with --workspace DIR", err)
	}
	if cmd.String("workspace") == "" {
		path = cmp.Or(dirs.Repository(path), path)
	}
	return path, nil
}

// realPath resolves as much of a path as exists, since a workspace may have been deleted.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		resolved, err = realPath(filepath.Dir(path))
		resolved = filepath.Join(resolved, filepath.Base(path))
	}
	return resolved, err
}

// open returns the checkpoints with those IDs too, oldest first.
func open(ctx context.Context, cmd *cli.Command, ids []string) (w *workspace, named []store.Checkpoint, err error) {
	w = &workspace{}
	if w.Workspace, err = findWorkspace(cmd); err != nil {
		return nil, nil, err
	}
	if info, err := os.Stat(w.Workspace); len(ids) == 0 && (err != nil || !info.IsDir()) {
		return nil, nil, exit.Errorf(exit.Usage, "%s is not a folder; name the workspace with --workspace DIR", w.Workspace)
	}
	if w.Store, err = store.Open(ctx, w.Workspace, len(ids) == 0); err != nil {
		return nil, nil, err
	}
	if w.Store == nil {
		return nil, nil, store.Unknown(ids[0], w.Workspace)
	}
	for _, id := range ids {
		c, err := w.Store.Get(id)
		if err != nil {
			w.Store.Close()
			return nil, nil, err
		}
		named, w.Include = append(named, c), append(w.Include, c.Awaited...)
	}
	slices.SortFunc(named, store.ByAge)
	slices.Sort(w.Include)
	return w, slices.CompactFunc(named, func(a, b store.Checkpoint) bool { return a.ID == b.ID }), nil
}

// see loads a state of a checkpoint, which the next scan will then cover as much as.
func (w *workspace) see(id string, key store.Key) (*compare.View, error) {
	loaded, err := w.Store.Load(key)
	if err != nil {
		return nil, store.Unusable(id, err)
	}
	w.Earlier = append(w.Earlier, loaded)
	view, err := compare.See(w.Store, loaded)
	if err != nil {
		return nil, store.Unusable(id, err)
	}
	return view, nil
}

// snapshot is the state now, as it was stored.
type snapshot struct {
	*state.State
	key       store.Key
	uncovered []string
}

func (w *workspace) take(ctx context.Context) (now snapshot, err error) {
	if now.State, now.uncovered, err = scan.Take(ctx, w.Request); err == nil {
		now.key, err = w.Store.Keep(now.State)
	}
	return now, err
}

// add makes a checkpoint of a snapshot.
func (w *workspace) add(now snapshot, label string) (string, error) {
	awaited := slices.DeleteFunc(slices.Clone(w.Include), func(path string) bool { return now.Find(path) != nil })
	return w.Store.Add(now.key, fmt.Sprintf("%.200s", label), awaited)
}

func (w *workspace) seeNow(ctx context.Context) (*compare.View, snapshot, error) {
	now, err := w.take(ctx)
	if err != nil {
		return nil, now, err
	}
	view, err := compare.See(w.Store, now.State)
	if err != nil {
		w.Store.Forget()
		return nil, now, fmt.Errorf("%w; run this again", err)
	}
	return view, now, nil
}

// spans leaves End nil where a checkpoint has none.
func (w *workspace) spans(named []store.Checkpoint) (spans []compare.Span, err error) {
	for _, c := range named {
		var span compare.Span
		if span.Start, err = w.see(c.ID, c.Start); err == nil && c.End != "" {
			span.End, err = w.see(c.ID, c.End)
		}
		if err != nil {
			return nil, err
		}
		spans = append(spans, span)
	}
	return spans, nil
}

// endAt runs the first span that has no end up to now. That takes in all that came after it.
func endAt(spans []compare.Span, now *compare.View) []compare.Span {
	if i := slices.IndexFunc(spans, isOpen); i >= 0 {
		return append(spans[:i], compare.Span{Start: spans[i].Start, End: now})
	}
	return spans
}

func isOpen(span compare.Span) bool { return span.End == nil }
