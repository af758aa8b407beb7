package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/checkpoint/internal/compare"
	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/restore"
	"kumi/cmd/checkpoint/internal/scan"
	"kumi/cmd/checkpoint/internal/state"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func restoreSpans(ctx context.Context, cmd *cli.Command) error {
	w, named, err := open(ctx, cmd, cmd.Args().Slice())
	if err != nil {
		return err
	}
	defer w.Store.Close()
	spans, err := w.spans(named)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(w.Workspace, scan.FreshMode); err != nil {
		return fmt.Errorf("cannot make the workspace again: %w", err)
	}
	view, now, err := w.seeNow(ctx)
	if err != nil {
		return err
	}
	plan := restore.Make(w.Workspace, view, endAt(spans, view))
	var result wire.Restored
	var done []compare.Change
	if len(plan.Steps) > 0 {
		roots, err := scan.OpenRoots(w.Workspace, now.Outside)
		if err != nil {
			return err
		}
		defer roots.Close()
		if err := cmp.Or(plan.Check(roots, w.Store), context.Cause(ctx)); err != nil {
			return err
		}
		if result.Undo, err = w.add(now, "restore "+strings.Join(cmd.Args().Slice(), " ")); err != nil {
			return err
		}
		done, result.Failed = plan.Carry(roots, w.Store)
		if err := w.endRestore(context.WithoutCancel(ctx), result.Undo, now.State); err != nil {
			term.Warn("checkpoint %s has no end, so it would take back later changes too: %v", result.Undo, err)
		}
	}
	result.Left, result.Uncovered = plan.Left(), plan.Uncovered()
	return cmp.Or(tellRestored(ctx, cmd, result, done), outcome(result, plan.Incomplete))
}

func (w *workspace) endRestore(ctx context.Context, id string, before *state.State) error {
	w.Earlier = append(w.Earlier, before)
	after, err := w.take(ctx)
	if err != nil {
		return err
	}
	return w.Store.SetEnd(id, after.key)
}

func tellRestored(ctx context.Context, cmd *cli.Command, result wire.Restored, done []compare.Change) error {
	var text strings.Builder
	named, whole := map[string]bool{}, map[string]bool{}
	for i, step := range done {
		e, verb := step.Entry(), "restored"
		path := e.Subject()
		switch {
		case compare.IsUnder(whole, e), compare.IsSpokenFor(done[i:]):
			continue
		case e.Role() == gitdir.Object && e.IsFile():
			path = e.GitFolder() + "/objects"
		case e.Role() == gitdir.Object, e.Role() == gitdir.Trace, e.Role() == gitdir.Packed:
			continue
		case step.To == nil:
			verb = "removed"
		}
		whole[path] = step.IsRepository()
		if !named[path] {
			named[path], result.Changed = true, append(result.Changed, cmp.Or(path, "."))
			fmt.Fprintln(&text, verb, state.Shown(path))
		}
	}
	_, err := io.WriteString(cmd.Writer, text.String())
	tool.SetData(ctx, "undo", result.Undo)
	tool.SetData(ctx, "changed", result.Changed)
	tool.SetData(ctx, "left", result.Left)
	tell(ctx, cmd, "uncovered", result.Uncovered)
	tell(ctx, cmd, "failed", result.Failed)
	if cmd.Bool("json") {
		return err
	}
	for _, path := range result.Left {
		term.Warn("left alone, as it was changed since: %s", state.Shown(path))
	}
	switch {
	case result.Undo != "" && cmd.String("workspace") != "":
		term.Warn("to take this back: checkpoint restore %s --workspace %s", result.Undo, term.ShellWord(cmd.String("workspace")))
	case result.Undo != "":
		term.Warn("to take this back: checkpoint restore %s", result.Undo)
	case len(result.Left)+len(result.Uncovered) == 0:
		term.Warn("there was nothing to take back")
	}
	return err
}

func outcome(result wire.Restored, incomplete bool) error {
	switch {
	case len(result.Failed) > 0:
		return fmt.Errorf("%s; mend that, and restore again", result.Failed[0])
	case len(result.Left) > 0 || incomplete:
		return errors.New("not all was taken back; checkpoint diff with the same IDs shows what had changed")
	}
	return nil
}
