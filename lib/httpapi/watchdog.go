package httpapi

import (
	"context"
	"time"
)

// Watchdog ends a request whose server has gone silent. Whatever arrives is written to it.
type Watchdog struct {
	timer    *time.Timer
	patience time.Duration
	cancel   context.CancelCauseFunc
}

// Watch returns a context that ends with cause once the watchdog has got nothing for patience. Stop must follow.
func Watch(ctx context.Context, patience time.Duration, cause error) (context.Context, Watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	return ctx, Watchdog{time.AfterFunc(patience, func() { cancel(cause) }), patience, cancel}
}

func (w Watchdog) Write(arrived []byte) (int, error) {
	w.timer.Reset(w.patience)
	return len(arrived), nil
}

// Stop ends the watch and its context.
func (w Watchdog) Stop() {
	w.timer.Stop()
	w.cancel(nil)
}
