package engine

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"kumi/lib/rpc"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

const (
	firstBackoff = 500 * time.Millisecond
	lastBackoff  = 8 * time.Second
	// longestWait is the most that a provider's Retry-After is obeyed.
	longestWait = 2 * time.Minute
)

// retrying calls try until it succeeds, fails for good, or has used up the retries.
func (e *Engine) retrying(ctx context.Context, emit rpc.Emit, try func() *wire.Failure) error {
	for retries := 0; ; retries++ {
		failure := e.paced(ctx, emit, try)
		if failure == nil {
			return nil
		}
		if failure.RetryAfter == nil || retries == e.Router.Settings.Retries || e.Pace != nil && failure.Kind == wire.KindRate {
			return failure
		}
		if err := waitToRetry(ctx, failure, retries+1, emit); err != nil {
			return err
		}
	}
}

// paced waits out a rate limit together with the run's other requests. That
// uses up no retries: among many, some are bound to be refused again and again.
func (e *Engine) paced(ctx context.Context, emit rpc.Emit, try func() *wire.Failure) *wire.Failure {
	if e.Pace == nil {
		return try()
	}
	var first time.Time
	for refusals := 0; ; refusals++ {
		started, err := e.Pace.Wait(ctx)
		if err != nil {
			return wire.AsFailure(err)
		}
		failure := try()
		if failure == nil || failure.Kind != wire.KindRate || failure.RetryAfter == nil {
			e.Pace.Passed()
			return failure
		}
		asked := tool.Seconds(*failure.RetryAfter)
		if first = cmp.Or(first, started); asked > longestWait {
			failure = tooLong(failure)
			failure.RetryAfter = nil // no other request need try
			return failure
		}
		retries := e.Router.Settings.Retries
		if retries == 0 || refusals >= retries && time.Since(first) > longestWait && e.Pace.Stuck(longestWait) {
			return failure
		}
		e.Pace.Refused(started, asked)
		if err := emit("retry", wire.Retry{Attempt: refusals + 1, Wait: asked.Seconds(), Error: failure.Text, Kind: failure.Kind}); err != nil {
			return wire.AsFailure(err)
		}
	}
}

func tooLong(failure *wire.Failure) *wire.Failure {
	failure.Text += " (it asks for a wait of " + tool.Seconds(*failure.RetryAfter).Round(time.Second).String() + ")"
	return failure
}

func waitToRetry(ctx context.Context, failure *wire.Failure, retry int, emit rpc.Emit) error {
	wait := tool.Seconds(*failure.RetryAfter)
	if wait > longestWait {
		return tooLong(failure)
	}
	if wait <= 0 {
		wait = min(firstBackoff<<min(retry-1, 8), lastBackoff)
		wait -= rand.N(wait / 4) // so that parallel callers do not return together
	}
	if err := emit("retry", wire.Retry{Attempt: retry, Wait: wait.Round(time.Millisecond).Seconds(), Error: failure.Text, Kind: failure.Kind}); err != nil {
		return err
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
