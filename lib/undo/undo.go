// Package undo runs checkpoint for the programs that change a workspace.
//
// An empty workspace means checkpoint's default: the enclosing repository, else
// the working directory.
package undo

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"syscall"

	"kumi/lib/exit"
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
}

// Begin starts to save a checkpoint, in the background.
func Begin(ctx context.Context, workspace, label string) *Span {
	s := &Span{ctx: ctx, workspace: workspace, done: make(chan struct{})}
	go func() {
		defer close(s.done)
		s.saved, s.err = run[wire.Saved](ctx, workspace, "save", "--label", label)
	}()
	return s
}

// Wait returns the checkpoint once it is saved. It may be called often, from any goroutine.
func (s *Span) Wait() (wire.Saved, error) {
	<-s.done
	return s.saved, s.err
}

// End records the state now as the span's end, and reports whether anything changed.
// It runs even after Begin's context has ended. If the save failed, so does End.
func (s *Span) End() (changed bool, err error) {
	begun, err := s.Wait()
	if err != nil {
		return false, err
	}
	ended, err := run[wire.Saved](context.WithoutCancel(s.ctx), s.workspace, "save", "--end", begun.ID)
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
	if len(restored.Left) > 0 && len(restored.Failed) == 0 {
		return restored, nil
	}
	return restored, err
}

func run[Data any](ctx context.Context, workspace string, args ...string) (Data, error) {
	var envelope struct {
		Data  Data `json:"data"`
		Error *struct {
			Code    int    `json:"code"`
			Message string `json:"message"`
		} `json:"error"`
	}
	path, err := sibling.Path("checkpoint")
	if err != nil {
		return envelope.Data, err
	}
	cmd := exec.CommandContext(ctx, path, append([]string{"--json", "--workspace", workspace}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of Ctrl-C's reach, since an end must be recorded
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	output, err := cmd.Output()
	switch unreadable := wire.Decode(output, &envelope); {
	case unreadable == nil && envelope.Error == nil:
		return envelope.Data, nil
	case ctx.Err() != nil:
		return envelope.Data, context.Cause(ctx)
	case unreadable != nil:
		return envelope.Data, fmt.Errorf("checkpoint did not end cleanly: %w", cmp.Or(err, unreadable))
	}
	return envelope.Data, exit.Errorf(envelope.Error.Code, "%s", envelope.Error.Message)
}
