// Package batch asks a model about each record of an input, several at once,
// and prints the results in the input's order.
//
// Reading stays a fixed distance ahead of printing, so neither a long input nor
// a slow answer makes memory grow. An answer is kept when it arrives and not
// when it is printed, so whatever ends a run, the next one need not pay for it.
package batch

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/engine"
	"kumi/cmd/llm/internal/kept"
	"kumi/cmd/llm/internal/pace"
	"kumi/cmd/llm/internal/records"
	"kumi/cmd/llm/internal/route"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/wire"
)

// Job is what the user asked for.
type Job struct {
	Engine *engine.Engine
	// Base is each request, less its messages.
	Base   backend.Request
	Prompt Prompt
	Format records.Format
	// Embed asks for vectors, and Extract for the first code block of each answer.
	Embed, Extract bool
	Jobs           int
	// Timeout bounds each request, and MaxCost the run, unless they are 0.
	Timeout time.Duration
	MaxCost float64
	// Cache may be nil. Fresh drops the answers of unfinished runs.
	Cache *kept.Cache
	Fresh bool
	// DryRun only counts what would be sent.
	DryRun bool

	In  io.Reader
	Out io.Writer
}

// Report says what a run did, also if it failed.
type Report struct {
	Model wire.Model
	// Records counts all that were printed, blank ones too. The reused are among the answered.
	Records, Answered, Reused, Failed int
	Usage                             wire.Usage
	// Estimated is set if the provider did not report all of Usage.
	Estimated bool
	// Plan is the outcome of a dry run.
	Plan *Plan
}

// run is a job under way.
type run struct {
	Job
	model       wire.Model
	scope       kept.Key
	layout      records.Layout
	table       records.Table
	attachments attachments
	journal     *kept.Journal
	budget      budget
	pace        *pace.Pace
	status      *status
	plan        planner
	// abort ends the requests that are in flight.
	abort context.CancelCauseFunc
	// arrived counts the records that are done, printed or not, and recalled those that needed no request.
	arrived, recalled atomic.Int64
	// served is set once a request has been answered. Each holds asking for reading.
	served atomic.Bool
	asking sync.RWMutex
	// refusedAlone counts the texts that got no vector though they were sent singly.
	refusedAlone atomic.Int64
}

// Run does the job. It fails unless every record was answered and printed.
func (job Job) Run(ctx context.Context) (Report, error) {
	r := &run{Job: job, pace: pace.New(job.Jobs)}
	ctx, r.abort = context.WithCancelCause(ctx)
	defer r.abort(nil)
	if err := r.prepare(ctx); err != nil {
		return Report{}, err
	}
	r.status = newStatus(r)
	r.layout = r.newLayout()
	if err := input.Cancellable(ctx, r.open); errors.Is(err, io.EOF) {
		return Report{Model: r.model}, nil
	} else if err != nil {
		return Report{}, err
	}
	if r.Fresh && !r.DryRun {
		r.journal.Forget()
	}
	tasks, workers := r.start(ctx)
	report, err := r.print(ctx, tasks, workers)
	report.Model = r.model
	if report.Usage, report.Estimated = r.budget.total(); r.DryRun {
		report.Plan = r.plan.finish(r, report)
	} else if err == nil {
		r.journal.Complete()
	}
	return report, err
}

// prepare meets, before any input is read, what would fail for every record.
func (r *run) prepare(ctx context.Context) error {
	provider, model, err := r.Engine.Resolve(ctx, r.Base.Model, route.Purpose(r.Embed))
	if err != nil {
		return err
	}
	if !r.Embed {
		trial := r.Base
		trial.Messages = []backend.Message{{Role: wire.User, Content: wire.String("")}}
		call, err := r.Engine.Prepare(ctx, trial)
		if err != nil {
			return err
		}
		r.budget.mostOutput = call.OutputLimit()
	}
	if r.Base.Repeats = wire.RepeatsSystem; strings.Contains(r.Prompt.pattern(r.Prompt.System), mark) {
		r.Base.Repeats = wire.RepeatsNothing
	}
	r.model, r.scope, r.budget.settled.L = model, kept.Scope(provider), &r.budget.mu
	if r.MaxCost > 0 && !r.DryRun {
		if model.Price == nil {
			return exit.Errorf(exit.Config, wire.NoPrice, model.ID)
		}
		r.budget.limit, r.budget.price = r.MaxCost, *model.Price
	}
	r.Engine.Pace, r.Engine.Spent = r.pace, r.budget.record
	if r.attachments, err = loadShared(ctx, r.Prompt, r.Engine.Router.Settings.Offline); err != nil {
		return err
	}
	r.journal, err = kept.OpenJournal(r.scope.With([]any{model.ID, r.Embed, r.Prompt.System, r.Prompt.Template, r.Prompt.Words}))
	return err
}

// recall returns an answer that has been paid for, or nil.
func (r *run) recall(key kept.Key, suits func([]byte) bool) (value []byte, cached bool) {
	if !r.Fresh {
		value = r.journal.Take(key, suits)
	}
	if r.Cache != nil {
		if found := r.Cache.Get(key); found != nil && suits(found) {
			value, cached = found, true
		}
	}
	if value != nil {
		r.recalled.Add(1)
	}
	return value, cached
}
