package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/undo"
	"kumi/lib/wire"
	"kumi/prompts"
)

// mostNamed is how many files the model is told of by name.
const mostNamed = 30

var errNegative = exit.Errorf(exit.Usage, "turns is below 0; give how many to go back")

// lastTurns returns the places of the last turns that still stand, the oldest first.
func (r *Record) lastTurns(request wire.TakeBack) ([]int, error) {
	var standing []int
	for i, turn := range r.Turns {
		if !turn.Undone {
			standing = append(standing, i)
		}
	}
	count := max(request.Turns, 1)
	switch {
	case request.Turns < 0:
		return nil, errNegative
	case request.All:
		return standing, nil
	case count > len(standing):
		return nil, exit.Errorf(exit.Usage, "this session has only %d turn(s) left to go back by; see checkpoint list for older states", len(standing))
	}
	return standing[len(standing)-count:], nil
}

// checkpoints returns those of the turns, by folder.
func (r *Record) checkpoints(turns []int) (Restores, error) {
	ids := Restores{}
	for _, i := range turns {
		if r.Turns[i].Unsaved {
			return nil, fmt.Errorf("turn %d has no checkpoint, so what it changed is not known; see checkpoint list", i+1)
		}
		for _, saved := range append(slices.Clone(r.Turns[i].Earlier), r.Turns[i].Checkpoints) {
			for root, id := range saved {
				ids[root] = append(ids[root], id)
			}
		}
	}
	return ids, nil
}

// Diff returns what the last turns changed.
func (r *Record) Diff(ctx context.Context, request wire.TakeBack, colour bool) (string, error) {
	turns, err := r.lastTurns(request)
	if err != nil {
		return "", err
	}
	ids, err := r.checkpoints(turns)
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for _, root := range slices.Sorted(maps.Keys(ids)) {
		diff, err := undo.Diff(ctx, root, ids[root], colour)
		if err != nil {
			return "", err
		}
		if diff != "" && (len(ids) > 1 || root != r.Value(Workspace)) {
			fmt.Fprintf(&all, "# in %q\n", root)
		}
		all.WriteString(diff)
	}
	return all.String(), nil
}

// Restores holds checkpoints, by folder.
type Restores = map[string][]string

// redo is what takes the last undo back.
type redo struct {
	Checkpoints Restores `json:"checkpoints"`
	// Turns are known by their files, since a rewind changes their places.
	Turns []string `json:"turns"`
}

// Undone is what came of an undo.
type Undone struct {
	wire.TakenBack
	// Titles are those of the turns.
	Titles []string
	// Rest tries again where not all came back.
	Rest Restores
	back Restores
}

// Undo takes the files back by the last turns, and tells the model.
func (r *Record) Undo(ctx context.Context, count int) (Undone, error) {
	turns, err := r.lastTurns(wire.TakeBack{Turns: count})
	if err != nil {
		return Undone{}, err
	}
	taken, err := r.restore(ctx, turns)
	if titles := r.Titles(); err == nil {
		again := redo{Checkpoints: taken.back}
		for _, i := range turns {
			r.Turns[i].Undone, taken.Titles, again.Turns = true, append(taken.Titles, titles[i]), append(again.Turns, r.Turns[i].File)
		}
		var earlier []redo
		if err = cmp.Or(r.saveTurns(ctx), r.Decode(redoKey, &earlier)); err == nil {
			err = r.Encode(ctx, redoKey, append(earlier, again))
		}
	}
	if len(taken.Changed) > 0 {
		notice := fmt.Sprintf(prompts.Notice("undone"), len(turns), named(taken.Changed))
		if len(taken.Left) > 0 {
			notice += "\n" + fmt.Sprintf(prompts.Notice("left-alone"), named(taken.Left))
		}
		if len(taken.Uncovered) > 0 {
			notice += "\n[" + strings.Join(taken.Uncovered, "; ") + "]"
		}
		err = errors.Join(err, r.Tell(ctx, notice))
	}
	return taken, err
}

// Redo takes the last undo back, and tells the model.
func (r *Record) Redo(ctx context.Context) (taken Undone, err error) {
	var undos []redo
	if err := r.Decode(redoKey, &undos); err != nil {
		return taken, err
	}
	if len(undos) == 0 {
		return taken, exit.Errorf(exit.Usage, "this session has no undo to take back; see checkpoint list for older states")
	}
	last := undos[len(undos)-1]
	if taken, err = r.restoreAll(ctx, last.Checkpoints); err != nil {
		return taken, err
	}
	for i, title := range r.Titles() {
		if slices.Contains(last.Turns, r.Turns[i].File) {
			r.Turns[i].Undone, taken.Titles = false, append(taken.Titles, title)
		}
	}
	if err = cmp.Or(r.saveTurns(ctx), r.Encode(ctx, redoKey, undos[:len(undos)-1])); err == nil && len(taken.Changed) > 0 {
		err = r.Tell(ctx, fmt.Sprintf(prompts.Notice("redone"), named(taken.Changed)))
	}
	return taken, err
}

func named(paths []string) string {
	if len(paths) > mostNamed {
		return fmt.Sprintf("%q and %d more", paths[:mostNamed], len(paths)-mostNamed)
	}
	return fmt.Sprintf("%q", paths)
}

// Rewind takes back the last turns' files, messages and plan. It counts undone turns too, as Titles does.
func (r *Record) Rewind(ctx context.Context, request wire.TakeBack) (taken wire.TakenBack, err error) {
	first := len(r.Turns) - max(request.Turns, 1)
	if request.Turns < 0 {
		return taken, errNegative
	}
	if request.File != "" {
		if first = slices.IndexFunc(r.Turns, func(turn Turn) bool { return turn.File == request.File }); first < 0 {
			return taken, exit.Errorf(exit.Usage, "that message began none of the last %d turns, or only joined one; go back to another", mostTurns)
		}
	}
	if first < 0 {
		return taken, exit.Errorf(exit.Usage, "this session has only %d turn(s); name fewer", len(r.Turns))
	}
	if taken.Text, err = r.textOf(ctx, r.Turns[first].File); err != nil {
		return taken, err
	}
	turns, _ := r.lastTurns(wire.TakeBack{All: true})
	undone, err := r.restore(ctx, slices.DeleteFunc(turns, func(i int) bool { return i < first }))
	if taken.Restored = undone.Restored; err != nil {
		return taken, err
	}
	if err := r.Do(context.WithoutCancel(ctx), "rewind", wire.Rewind{File: cmp.Or(r.Turns[first].Recalled, r.Turns[first].File)}, nil, nil); err != nil {
		return taken, err
	}
	plan := r.Turns[first].Plan
	r.Turns = r.Turns[:first]
	return taken, cmp.Or(r.SetPlan(ctx, plan), r.saveTurns(ctx))
}

func (r *Record) textOf(ctx context.Context, file string) (string, error) {
	messages, err := r.read(ctx, wire.Read{})
	if err != nil {
		return "", err
	}
	for _, message := range messages {
		if slices.Contains(message.Files, file) {
			return message.Content, nil
		}
	}
	return "", fmt.Errorf("that turn's message, %s, is no longer in the conversation; choose another, or use undo for the files alone", file)
}

func (r *Record) restore(ctx context.Context, turns []int) (Undone, error) {
	ids, err := r.checkpoints(turns)
	if err != nil {
		return Undone{}, err
	}
	return r.restoreAll(ctx, ids)
}

func (r *Record) restoreAll(ctx context.Context, ids Restores) (all Undone, err error) {
	all.back, all.Rest = Restores{}, Restores{}
	for _, root := range slices.Sorted(maps.Keys(ids)) {
		restored, failed := undo.Restore(ctx, root, ids[root])
		if len(restored.Changed) > 0 {
			all.back[root] = []string{restored.Undo}
		}
		if restored.Partial {
			all.Rest[root] = ids[root]
		}
		if root == r.Value(Workspace) {
			all.Undo = restored.Undo
		} else {
			for i, sentence := range restored.Uncovered {
				restored.Uncovered[i] = fmt.Sprintf("in %q, %s", root, sentence)
			}
			for _, paths := range [][]string{restored.Changed, restored.Left} {
				for i := range paths {
					if !filepath.IsAbs(paths[i]) { // as a linked worktree's refs are
						paths[i] = filepath.Join(root, paths[i])
					}
				}
			}
		}
		all.Changed, all.Left, all.Failed = append(all.Changed, restored.Changed...), append(all.Left, restored.Left...), append(all.Failed, restored.Failed...)
		all.Uncovered, all.Partial, err = append(all.Uncovered, restored.Uncovered...), all.Partial || restored.Partial, errors.Join(err, failed)
	}
	return all, err
}
