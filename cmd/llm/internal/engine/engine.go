// Package engine gets one whole answer from a model, or says why it could not.
//
// Retries, timeouts and the judgement of what counts as whole live here, so
// that they hold for every dialect and driver alike.
package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/markup"
	"kumi/cmd/llm/internal/route"
	"kumi/lib/config"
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

// Engine answers requests, several at once if need be.
type Engine struct {
	router *route.Router
	// withoutTools holds the models that have turned out to need calls carried in text.
	withoutTools sync.Map
}

// New returns an engine. Close must follow.
func New(settings *config.Settings) *Engine {
	return &Engine{router: &route.Router{Settings: settings}}
}

// Close ends the drivers that the engine started.
func (e *Engine) Close() { e.router.Close() }

// Generate streams an answer as events. Its error carries the part that had arrived.
func (e *Engine) Generate(ctx context.Context, request backend.Request, emit rpc.Emit) (wire.Answer, error) {
	provider, request, err := e.prepare(ctx, request)
	if err != nil {
		return wire.Answer{}, err
	}
	way, err := e.router.Open(ctx, provider)
	if err != nil {
		return wire.Answer{}, err
	}
	name := provider.Name + "/" + request.Model
	for retries := 0; ; {
		var via backend.Backend = markup.SplitThinking{Backend: way.Backend}
		if _, inText := e.withoutTools.Load(name); inText && len(request.Tools) > 0 {
			via = markup.TextTools{Backend: via}
		}
		try := &attempt{emit: emit, idleTimeout: tool.Seconds(e.router.Settings.IdleTimeout)}
		answer, err := try.run(ctx, via, request)
		if err == nil {
			answer.Model = name
			return answer, nil
		}
		if errors.Is(err, backend.ErrNoTools) {
			e.withoutTools.Store(name, true)
			continue
		}
		if try.emitErr != nil {
			return wire.Answer{}, try.emitErr
		}
		failure := way.Explain(err)
		failure.Message = try.partial()
		// What has been printed cannot be taken back, so it cannot be asked for again.
		if failure.RetryAfter == nil || try.text.Len() > 0 || retries == e.router.Settings.Retries {
			return wire.Answer{}, failure
		}
		retries++
		if err := waitToRetry(ctx, failure, retries, emit); err != nil {
			return wire.Answer{}, err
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
	if err := emit("retry", wire.Retry{Attempt: retry, Wait: wait.Round(time.Millisecond).Seconds(), Error: failure.Text}); err != nil {
		return err
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
