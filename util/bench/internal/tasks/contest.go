package tasks

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/tool"
	"kumi/util/bench/internal/rig"
)

// Contest gives each solver each task that it takes.
type Contest struct {
	Tasks    []Task
	Solvers  []Solver
	Model    Model
	Folders  rig.Folders
	MaxSteps int
	MaxTime  time.Duration
	// Transcripts, if set, is the folder that gets them.
	Transcripts string
}

// Run prints each trial as it ends, and then the totals.
func (c Contest) Run(ctx context.Context, w io.Writer) (trials []Trial, err error) {
	for _, solver := range c.Solvers {
		if peer := solver.client.Peer; peer != nil {
			if err := peer.Install(ctx, c.Folders.Peers); err != nil {
				return nil, err
			}
		}
	}
	// One solver at a time, so that a local server keeps its prompt cached.
	for _, solver := range c.Solvers {
		for _, task := range c.Tasks {
			if !solver.takes(task) {
				continue
			}
			trial, err := c.try(ctx, task, solver)
			if err == nil {
				err = c.keep(trial)
			}
			if err == nil {
				err = trial.print(w)
			}
			if err != nil {
				return trials, err
			}
			trials = append(trials, trial)
		}
	}
	return trials, printTotals(w, c.Solvers, trials)
}

// keep leaves out the judged tasks, so that nobody tunes to them.
func (c Contest) keep(trial Trial) error {
	if c.Transcripts == "" || trial.Set == Judged {
		return nil
	}
	var lines bytes.Buffer
	for _, message := range trial.transcript {
		if err := tool.PrintJSON(&lines, message); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(c.Transcripts, dirs.DirMode); err != nil {
		return err
	}
	return files.Replace(filepath.Join(c.Transcripts, trial.Solver+"-"+trial.Task+".jsonl"), lines.Bytes())
}
