package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/urfave/cli/v3"

	"kumi/cmd/checkpoint/internal/compare"
	"kumi/cmd/checkpoint/internal/scan"
	"kumi/cmd/checkpoint/internal/store"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func save(ctx context.Context, cmd *cli.Command) error {
	if cmd.Bool("wait") {
		if err := input.Cancellable(ctx, func() error { _, err := io.Copy(io.Discard, os.Stdin); return err }); err != nil {
			return err
		}
	}
	if cmd.IsSet("end") {
		return saveEnd(ctx, cmd)
	}
	w, _, err := open(ctx, cmd, nil)
	if err != nil {
		return err
	}
	defer w.Store.Close()
	for _, name := range cmd.StringSlice("include") {
		path, err := realPath(name)
		inner, _ := filepath.Rel(w.Workspace, path)
		if err != nil || !filepath.IsLocal(inner) {
			return tool.Usagef(cmd, "%.200q is not within the workspace %s", name, w.Workspace)
		}
		w.Include = append(w.Include, inner)
	}
	slices.Sort(w.Include)
	now, err := w.take(ctx)
	if err != nil {
		return err
	}
	id, err := w.add(now, cmd.String("label"))
	if err != nil {
		return err
	}
	if w.Store.IsDue() {
		w.Store.Close()
		startPruning()
	}
	return tellSaved(ctx, cmd, id, now)
}

func saveEnd(ctx context.Context, cmd *cli.Command) error {
	if cmd.IsSet("label") || cmd.IsSet("include") {
		return tool.Usagef(cmd, "--end takes the label and the cover of its checkpoint, and no others")
	}
	w, named, err := open(ctx, cmd, []string{cmd.String("end")})
	if err != nil {
		return err
	}
	defer w.Store.Close()
	id := named[0].ID
	start, err := w.see(id, named[0].Start)
	if err != nil {
		return err
	}
	end, now, err := w.seeNow(ctx)
	if err != nil {
		return err
	}
	if err := w.Store.SetEnd(id, now.key); err != nil {
		return err
	}
	tool.SetData(ctx, "changed", slices.ContainsFunc(compare.Span{Start: start, End: end}.Changes(), compare.Change.Matters))
	return tellSaved(ctx, cmd, id, now)
}

func tellSaved(ctx context.Context, cmd *cli.Command, id string, now snapshot) error {
	tool.SetData(ctx, "id", id)
	tell(ctx, cmd, "uncovered", now.uncovered)
	tell(ctx, cmd, "generated", scan.Generated(now.State))
	_, err := fmt.Fprintln(cmd.Writer, id)
	return err
}

// tell puts sentences in the data of --json, or else on stderr.
func tell(ctx context.Context, cmd *cli.Command, name string, sentences []string) {
	tool.SetData(ctx, name, sentences)
	if cmd.Bool("json") {
		return
	}
	for _, sentence := range sentences {
		term.Warn("%s", sentence)
	}
}

// startPruning leaves it to a process of its own, so that no save waits for it. If that fails, a later save tries again.
func startPruning() {
	if self, err := os.Executable(); err == nil {
		pruner := exec.Command(self, "prune")
		pruner.Dir, pruner.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
		_ = pruner.Start()
	}
}

func prune(ctx context.Context, cmd *cli.Command) error {
	removed, err := store.Prune(ctx)
	tool.SetData(ctx, "removed", removed)
	if err != nil {
		return fmt.Errorf("cannot prune all checkpoints: %w", err)
	}
	_, err = fmt.Fprintln(cmd.Writer, "removed", removed)
	return err
}
