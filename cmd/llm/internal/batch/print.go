package batch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/wire"
)

const (
	// mostPending is how much output may gather while results keep coming.
	mostPending = 32 << 10
	// hopeless is how many records in a row may fail, for the provider's sake or with none answered, before a run stops.
	hopeless = 20
)

// printer writes results in order.
type printer struct {
	*run
	out     io.Writer
	pending []byte
	report  Report
	// streak counts the failures in a row that say nothing of their records.
	streak int
	// denied is set once a record has failed as all do for a wrong key or model.
	denied bool
}

func (r *run) print(ctx context.Context, tasks <-chan *task, workers *sync.WaitGroup) (Report, error) {
	p := &printer{run: r, out: r.Out, pending: r.table.Head()}
	if r.DryRun {
		p.out = io.Discard
	} else if encoding := r.table.Encoding(); encoding != nil && r.Out == term.Stdout && !term.Is(os.Stdout) {
		p.out = encoding.NewEncoder().Writer(r.Out)
	}
	stopDrawing := r.status.draw()
	err := p.printAll(ctx, tasks)
	err = cmp.Or(err, p.flush())
	if !isHalt(err) {
		r.abort(err)
	}
	close(r.status.ended)
	workers.Wait() // what they still get is kept for the next run
	stopDrawing()
	if p.report.Reused > 0 && !r.DryRun && exit.Status(err) != exit.ClosedPipe {
		from := "from an unfinished run; --fresh asks anew"
		if r.Cache != nil {
			from = "from the cache"
		}
		term.Warn("reused %d of %d answers, %s", p.report.Reused, p.report.Answered, from)
	}
	return p.report, p.conclude(err)
}

func (p *printer) conclude(err error) error {
	done := p.report.Answered + p.report.Failed
	switch {
	case err == nil && p.report.Failed == 0, exit.Status(err) == exit.ClosedPipe:
		return err
	case err == nil && p.DryRun:
		return fmt.Errorf("%d of %d cannot be asked; mend them", p.report.Failed, done)
	case err == nil && p.denied && p.report.Answered == 0:
		return exit.Errorf(exit.Config, "%d of %d failed; check the key and the model", p.report.Failed, done)
	case err == nil:
		return fmt.Errorf("%d of %d failed; run the same command again to ask only for those", p.report.Failed, done)
	case p.DryRun, done == 0:
		return err
	}
	return fmt.Errorf("%w\nthe output ends after %d of the records; run it again to go on without paying twice", err, p.report.Records)
}

func (p *printer) printAll(ctx context.Context, tasks <-chan *task) error {
	for {
		t, err := await(ctx, p, tasks)
		if t == nil {
			return err
		}
		if _, err := await(ctx, p, t.done); err != nil {
			return err
		}
		for _, it := range t.items {
			if err := p.add(ctx, it); err != nil {
				return err
			}
		}
	}
}

// await writes what is pending before it waits, so output is neither held back nor written line by line in a rush.
func await[T any](ctx context.Context, p *printer, from <-chan T) (value T, err error) {
	select {
	case value = <-from:
		return value, nil
	default:
	}
	if err := p.flush(); err != nil {
		return value, err
	}
	select {
	case value = <-from:
		return value, nil
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
}

func (p *printer) add(ctx context.Context, it *item) error {
	if isHalt(it.err) {
		return it.err
	}
	if it.Answered {
		it.text, it.reused, it.err = "as it was", true, nil
	}
	if it.text == "" && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if p.report.Records++; it.err == nil {
		if it.text != "" {
			p.report.Answered, p.streak = p.report.Answered+1, 0
		}
		if it.reused {
			p.report.Reused++
		}
		if p.pending = p.table.Append(p.pending, it.Record, it.text, nil); len(p.pending) < mostPending {
			return nil
		}
		return p.flush()
	}
	if p.report.Failed++; p.report.Failed == 1 && !p.DryRun && p.table.Added() != nil {
		p.journal.Mark(p.scope.With(p.table.Added())) // by which the next run knows this output
	}
	p.status.failed.Add(1)
	p.pending = p.table.Append(p.pending, it.Record, "", it.err)
	if err := p.flush(); err != nil {
		return err
	}
	p.status.warn("line %d: %v", it.Line, it.err)
	failure := wire.AsFailure(it.err)
	if p.denied = p.denied || isDenial(failure); it.newFailure && (failure.RetryAfter != nil || !p.works()) {
		if p.streak++; p.streak == hopeless {
			return halt{fmt.Errorf("%d in a row failed, so the rest is not tried: %w", hopeless, it.err)}
		}
	}
	return nil
}

func (p *printer) flush() (err error) {
	if len(p.pending) > 0 {
		p.status.around(func() { _, err = p.out.Write(p.pending) })
		p.pending = p.pending[:0]
	}
	return err
}
