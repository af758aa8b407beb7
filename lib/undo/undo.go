// Package undo runs checkpoint for the programs that change a workspace.
//
// An empty workspace means checkpoint's default: the enclosing repository, else
// the working directory.
package undo

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// Span is a checkpoint, and the changes that follow it until End.
type Span struct {
	ctx       context.Context
	workspace string
	done      chan struct{}
	saved     wire.Saved
	err       error
	// end is set by Hold.
	end func() (wire.Saved, error)
}

// Begin starts to save a checkpoint in the background. It covers the files even in an ignored folder.
func Begin(ctx context.Context, workspace, label string, files ...string) *Span {
	args := []string{"save", "--label", label}
	for _, file := range files {
		args = append(args, "--include", file)
	}
	s := &Span{ctx: ctx, workspace: workspace, done: make(chan struct{})}
	go func() {
		defer close(s.done)
		s.saved, s.err = run[wire.Saved](ctx, workspace, args...)
	}()
	return s
}

// Wait returns the checkpoint once it is saved. It may be called often, from any goroutine.
func (s *Span) Wait() (wire.Saved, error) {
	<-s.done
	return s.saved, s.err
}

// Hold has the span end when this process does, if that is before End. With no
// end, the user's own later changes would count as the span's.
func (s *Span) Hold() error {
	begun, err := s.Wait()
	if err != nil || s.end != nil {
		return err
	}
	stdin, alive, err := os.Pipe()
	if err != nil {
		return err
	}
	var ended wire.Saved
	var failed error
	var saving sync.WaitGroup
	saving.Go(func() {
		defer stdin.Close()
		ended, failed = runOn[wire.Saved](context.WithoutCancel(s.ctx), stdin, s.workspace, "save", "--wait", "--end", begun.ID)
	})
	s.end = func() (wire.Saved, error) {
		_ = alive.Close()
		saving.Wait()
		return ended, failed
	}
	return nil
}

// End records the state now as the span's end, and reports whether anything changed.
// It runs even after Begin's context has ended. If the save failed, so does End.
func (s *Span) End() (changed bool, err error) {
	if err := s.Hold(); err != nil {
		return false, err
	}
	ended, err := s.end()
	return ended.Changed, err
}

// Diff returns what the spans, given oldest first, changed in all.
func Diff(ctx context.Context, workspace string, ids []string, colour bool) (string, error) {
	diff, err := run[struct {
		Text string `json:"text"`
	}](ctx, workspace, slices.Concat([]string{"diff", fmt.Sprint("--color=", colour)}, ids)...)
	return diff.Text, err
}

// Restore takes the spans back. It is no error that files were left alone.
func Restore(ctx context.Context, workspace string, ids []string) (wire.Restored, error) {
	restored, err := run[wire.Restored](ctx, workspace, append([]string{"restore"}, ids...)...)
	if len(restored.Left)+len(restored.Uncovered) > 0 && len(restored.Failed) == 0 {
		restored.Partial = err != nil
		return restored, nil
	}
	return restored, err
}

func run[Data any](ctx context.Context, workspace string, args ...string) (Data, error) {
	return runOn[Data](ctx, nil, workspace, args...)
}

func runOn[Data any](ctx context.Context, stdin io.Reader, workspace string, args ...string) (data Data, err error) {
	flags := []string{"--json"}
	if workspace != "" { // else checkpoint chooses it
		flags = append(flags, "--workspace", workspace)
	}
	cmd, err := sibling.Call{Stdin: stdin}.Command(ctx, "checkpoint", append(flags, args...)...)
	if err != nil {
		return data, err
	}
	cmd.SysProcAttr.Setpgid, cmd.WaitDelay = true, 0 // out of Ctrl-C's reach, and never killed, since an end must be recorded
	err = sibling.Envelope(ctx, cmd, &data)
	return data, err
}
