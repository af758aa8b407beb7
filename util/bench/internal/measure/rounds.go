package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"kumi/util/bench/internal/rig"
)

// sideBudget is about how long an entrant may take if no target depends on it.
const sideBudget rig.Milliseconds = 3000

// Result is what came of a case.
type Result struct {
	Name     string    `json:"name"`
	Title    string    `json:"title"`
	Skipped  string    `json:"skipped,omitzero"`
	Rows     []Row     `json:"rows"`
	Verdicts []Verdict `json:"verdicts"`
}

// Row is one entrant's median time, and its worst of every other figure.
type Row struct {
	Name string `json:"name"`
	Ours bool   `json:"ours"`
	rig.Sample
	// Spread is the distance between the quartiles of the times.
	Spread  rig.Milliseconds `json:"spread_ms"`
	Rounds  int              `json:"rounds"`
	Failure string           `json:"failure,omitzero"`
}

// Run measures the case on a rig of its own.
func (c Case) Run(ctx context.Context, folders rig.Folders) (Result, error) {
	result := Result{Name: c.Name, Title: c.Title}
	if c.Needs != nil {
		if _, missing := c.Needs.Path(folders.Peers); missing != nil {
			result.Skipped = missing.Error()
			return result, nil //nolint:nilerr // the other cases still run
		}
	}
	r, err := rig.New(folders, c.RoundTrip)
	if err == nil {
		defer r.Close()
		if c.Setup != nil {
			err = c.Setup(ctx, r)
		}
	}
	if errors.Is(err, rig.ErrNoRoots) || errors.Is(err, errors.ErrUnsupported) {
		result.Skipped = err.Error()
		return result, nil
	}
	if err != nil {
		return result, fmt.Errorf("cannot set up %s: %w", c.Name, err)
	}
	for _, runner := range c.race(ctx, r) {
		result.Rows = append(result.Rows, runner.row())
	}
	for _, target := range c.Targets {
		result.Verdicts = append(result.Verdicts, target.verdict(result.Rows))
	}
	return result, ctx.Err()
}

type runner struct {
	Entrant
	// share is how many of the case's rounds it takes part in.
	share   int
	samples []rig.Sample
	failure error
}

func (c Case) race(ctx context.Context, r *rig.Rig) []*runner {
	var runners []*runner
	for _, entrant := range c.Entrants {
		runners = append(runners, c.warmUp(ctx, r, entrant))
	}
	// In a fixed order, one entrant would always find the caches as the heaviest left them.
	order := rand.New(rand.NewPCG(1, 2))
	for round := 0; round < c.Rounds && ctx.Err() == nil; round++ {
		for _, i := range order.Perm(len(runners)) {
			if runner := runners[i]; runner.failure == nil && round*runner.share%c.Rounds < runner.share {
				runner.run(ctx, r)
			}
		}
	}
	return runners
}

func (c Case) warmUp(ctx context.Context, r *rig.Rig, entrant Entrant) *runner {
	runner := &runner{Entrant: entrant, share: c.Rounds}
	started := time.Now()
	runner.run(ctx, r)
	if c.Patience > 0 {
		runner.share = min(c.Rounds, int(c.Patience/max(time.Since(started), 1)))
	} else if !c.judges(entrant.Name) {
		runner.share = min(c.Rounds, int(sideBudget/max(runner.samples[0].Time, 1)))
	}
	if runner.share > 0 { // else the warm-up is its one round
		runner.samples = nil
	}
	return runner
}

func (runner *runner) run(ctx context.Context, r *rig.Rig) {
	sample, err := runner.Job(ctx, r, runner.Client)
	runner.samples, runner.failure = append(runner.samples, sample), err
}

func (runner *runner) row() Row {
	row := Row{Name: runner.Name, Ours: runner.Client.Peer == nil}
	if runner.failure != nil {
		row.Failure = runner.failure.Error()
	} else if len(runner.samples) > 0 {
		row.summarize(runner.samples)
	}
	return row
}

func (row *Row) summarize(samples []rig.Sample) {
	slices.SortFunc(samples, func(a, b rig.Sample) int { return cmp.Compare(a.Time, b.Time) })
	last := len(samples) - 1
	row.Sample, row.Rounds = samples[0], len(samples)
	row.Time = (samples[last/2].Time + samples[last-last/2].Time) / 2
	row.Spread = samples[last-last/4].Time - samples[last/4].Time
	for _, sample := range samples {
		row.Peak = max(row.Peak, sample.Peak)
		row.Connections = max(row.Connections, sample.Connections)
		row.FirstRequest = max(row.FirstRequest, sample.FirstRequest)
		row.HeldBack = max(row.HeldBack, sample.HeldBack)
	}
}
