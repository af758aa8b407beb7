package tasks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"kumi/lib/wire"
	"kumi/util/bench/internal/rig"
)

const scriptTimeout = time.Minute

var errTime = errors.New("time limit")

// Trial is what came of one solver's try at one task.
type Trial struct {
	Task   string `json:"task"`
	Set    string `json:"set"`
	Solver string `json:"solver"`
	// Solved is the check's word alone, however the solver ended.
	Solved  bool       `json:"solved"`
	Ending  string     `json:"ending"`
	Steps   int        `json:"steps"`
	Usage   wire.Usage `json:"usage"`
	Seconds float64    `json:"seconds"`

	transcript []wire.Message
}

func (c Contest) try(ctx context.Context, task Task, solver Solver) (Trial, error) {
	trial := Trial{Task: task.Name, Set: task.Set, Solver: solver.Name}
	r, err := rig.New(c.Folders, 0)
	if err != nil {
		return trial, err
	}
	defer r.Close()
	// This also shows that there is a sandbox, without which every check would fail.
	if err := task.prepare(ctx, r); err != nil {
		return trial, fmt.Errorf("%s cannot be set up: %w", task.Name, err)
	}
	if err := c.solve(ctx, r, solver.on(task), &trial); err != nil {
		return trial, err
	}
	trial.Solved = runScript(ctx, r, task.check) == nil
	return trial, context.Cause(ctx)
}

func (t Task) prepare(ctx context.Context, r *rig.Rig) error {
	for name, content := range t.files {
		if err := r.Write(path.Join(rig.Workspace, name), content); err != nil {
			return err
		}
	}
	return runScript(ctx, r, t.setup)
}

func (c Contest) solve(ctx context.Context, r *rig.Rig, client rig.Client, trial *Trial) error {
	argv, err := r.Argv(client)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(c.MaxTime, func() { stop(errTime) }).Stop()
	provider := &gateway{model: c.Model, maxSteps: c.MaxSteps, stop: stop, signed: map[string]*wire.Opaque{}}
	r.Provider.Play(provider.serve)

	start := time.Now()
	output, err := r.Confine(ctx, argv)
	trial.Seconds = time.Since(start).Seconds()
	r.Provider.Play(nil) // which waits for a request under way
	trial.Steps, trial.Usage, trial.transcript = provider.steps, provider.usage, provider.transcript
	switch {
	case provider.fault != nil:
		return provider.fault
	case ctx.Err() != nil:
		trial.Ending = context.Cause(ctx).Error()
	case provider.steps == 0:
		return fmt.Errorf("%s asked the model nothing; mend what it says below, or use --without %[1]s\n%s", trial.Solver, bytes.TrimSpace(output))
	case err != nil:
		trial.Ending = err.Error()
	default:
		trial.Ending = "done"
	}
	return nil
}

// runScript confines it, since a check runs code that the model wrote.
func runScript(ctx context.Context, r *rig.Rig, script string) error {
	ctx, cancel := context.WithTimeout(ctx, scriptTimeout)
	defer cancel()
	if output, err := r.Confine(ctx, bash(script)); err != nil {
		return fmt.Errorf("%w\n%s", err, bytes.TrimSpace(output))
	}
	return nil
}
