package rounds

import (
	"context"
	"strings"

	"kumi/lib/term"
	"kumi/lib/undo"
)

// beginCheckpoint starts a save, and returns what ends it. In the agent's shell, the agent has made one.
func (j *Job) beginCheckpoint(ctx context.Context, label string) (end func()) {
	if j.DryRun || term.InAgent() {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	j.span = undo.Begin(ctx, "", strings.ReplaceAll(label, "\x00", ""), j.Files.Paths...)
	return func() {
		cancel() // if it is still saving, nothing was changed
		if j.span == nil {
			return
		}
		changed, err := j.span.End()
		saved, _ := j.span.Wait()
		switch {
		case len(j.Changed) == 0:
		case err != nil:
			j.Checkpoint = saved.ID
			term.Warn("%v", err)
			term.Warn("to take this back, and whatever changes after it: checkpoint restore %s", saved.ID)
		case changed:
			j.Checkpoint = saved.ID
			term.Warn("to take this back: checkpoint restore %s", saved.ID)
		}
	}
}

// awaitCheckpoint comes before any change.
func (j *Job) awaitCheckpoint(ctx context.Context) {
	if j.span == nil {
		return
	}
	if _, err := j.span.Wait(); err != nil && ctx.Err() == nil {
		term.Warn("this edit will have no checkpoint to take it back: %v", err)
		j.span = nil
	}
}
