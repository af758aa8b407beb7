package batch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kumi/cmd/llm/internal/kept"
	"kumi/lib/answer"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// halt ends a run before a record, and lets the requests in flight finish.
type halt struct{ error }

func (h halt) Unwrap() error { return h.error }

func isHalt(err error) bool {
	_, halted := errors.AsType[halt](err)
	return halted
}

// claim keeps equal records from being paid for side by side.
func (r *run) claim(t *task, keys ...kept.Key) (release func()) {
	if r.budget.limit > 0 {
		<-t.before // or a later task could hold the key while it waits for this one's turn at the budget
	}
	return r.Cache.Claim(keys...)
}

// pay makes one request within the limits on cost and time.
func (r *run) pay(ctx context.Context, t *task, s *share, request func(context.Context, rpc.Emit) error) error {
	reserve := func() error { return nil }
	if r.budget.limit > 0 {
		if worst := r.budget.worst(s); !r.Embed && r.budget.mostOutput == 0 && r.Jobs > 1 && worst*float64(r.Jobs) > r.budget.limit {
			r.status.once("a request could cost up to %s, so --max-cost lets few run at once; -o max_tokens=N lowers that", answer.Dollars(worst))
		}
		<-t.before // what money there is goes to the first records, which can be printed
		reserve = func() error { return r.budget.reserve(s) }
		defer r.budget.settle(s)
	}
	r.asking.RLock() // before the budget, as a retry that holds this may wait for whoever has a share
	defer r.asking.RUnlock()
	err := reserve()
	if t.admit(); err != nil {
		return err
	}
	if r.status.readerGone() {
		r.abort(exit.Quietly(exit.ClosedPipe))
	}
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-r.status.ended:
		return halt{errors.New("the run has ended")}
	default:
	}
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.Timeout, wire.Failf(wire.KindCut, "timed out after %g s; raise --timeout", r.Timeout.Seconds()))
		defer cancel()
	}
	err = request(ctx, func(_ string, body any) error {
		switch body := body.(type) {
		case wire.Usage:
			s.reported = body
		case wire.Retry:
			if body.Kind == wire.KindRate {
				r.status.once("%s; slowing down", wire.Cause(body.Error))
			}
			return reserve()
		}
		return nil
	})
	if err == nil {
		r.served.Store(true)
	}
	return err
}

// failed takes note that the request for a record failed, and ends the run if
// all others would. A record that has failed before says nothing of the others,
// or no run would get past it.
func (r *run) failed(ctx context.Context, it *item, key kept.Key) {
	if ctx.Err() != nil || isHalt(it.err) {
		return
	}
	failure := wire.AsFailure(it.err)
	if failsForAll(failure) && !isDenial(failure) {
		r.abort(it.err)
		return
	}
	it.newFailure = r.journal.Mark(key.With("failed"))
	if it.newFailure && isDenial(failure) {
		r.giveUp(it)
	}
}

// works reports whether the model is known to answer such requests as this job makes.
func (r *run) works() bool { return r.served.Load() || r.recalled.Load() > 0 }

// giveUp ends the run over a record's failure, unless another has an answer once those in flight are in.
func (r *run) giveUp(it *item) {
	if r.works() {
		return
	}
	r.asking.Lock()
	defer r.asking.Unlock()
	if !r.works() {
		r.abort(fmt.Errorf("line %d: %w\nnothing was answered, so the rest is not tried; if the input is at fault, run it again to go on", it.Line, it.err))
	}
}

// failsForAll reports whether the key, the model, the driver or the account's credit is at fault.
func failsForAll(failure *wire.Failure) bool {
	return failure.ExitStatus() == exit.Config || failure.ExitStatus() == exit.Missing || failure.Kind == wire.KindRate && failure.RetryAfter == nil
}

// isDenial reports whether what seems a wrong key or model may be about one request, such as one with an image.
func isDenial(failure *wire.Failure) bool {
	return failure.ExitStatus() == exit.Config &&
		slices.ContainsFunc([]string{"HTTP 403", "HTTP 404", "in mid-stream"}, func(sign string) bool { return strings.Contains(failure.Text, sign) })
}
