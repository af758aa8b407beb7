package engine

import (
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
		failure := try()
		if failure == nil {
			return nil
		}
		if failure.RetryAfter == nil || retries == e.Router.Settings.Retries {
			return failure
		}
		if err := waitToRetry(ctx, failure, retries+1, emit); err != nil {
			return err
		}
	}
}

func waitToRetry(ctx context.Context, failure *wire.Failure, retry int, emit rpc.Emit) error {
	wait := tool.Seconds(*failure.RetryAfter)
	if wait > longestWait {
		failure.Text += " (it asks for a wait of " + wait.Round(time.Second).String() + ")"
		return failure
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
