package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"kumi/cmd/llm/internal/route"
	"kumi/lib/parent"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// agentAPI marks the provider of a call that goes to the agent.
const agentAPI = "agent"

// relay takes the place of the providers in the agent's shell, which has no
// keys. An llm outside does the work, with its retries, checks and ledger.
type relay struct {
	dial func() (*parent.Agent, error)
}

func newRelay() *relay { return &relay{sync.OnceValues(parent.Dial)} }

func (r *relay) do(ctx context.Context, kind string, body, result any, emit rpc.Emit) error {
	agent, err := r.dial()
	if err != nil {
		return wire.Failf(wire.KindConfig, "%v", err) // no other record of a run need try
	}
	if emit == nil {
		return agent.Do(ctx, kind, body, result, nil)
	}
	return agent.Do(ctx, kind, body, result, rpc.Relay(emit))
}

func (e *Engine) resolveByAgent(ctx context.Context, name string, purpose route.Purpose) (wire.Model, error) {
	return remember(&e.described, fmt.Sprint(purpose, name), func() (wire.Model, error) {
		var resolved wire.Resolved
		err := e.agent.do(ctx, "resolve", wire.Resolve{Model: name, Embeds: purpose == route.Vectors}, &resolved, nil)
		return resolved.Model, err
	})
}

// payByAgent sends a request that costs money, and keeps a run's pace and budget.
func (e *Engine) payByAgent(ctx context.Context, kind string, body, result any, model wire.Model, estimate func() wire.Usage, emit rpc.Emit) (err error) {
	reported := false
	failure := e.paced(ctx, emit, func() *wire.Failure {
		err = e.agent.do(ctx, kind, body, result, func(kind string, body any) error {
			if usage, ok := body.(wire.Usage); ok {
				reported = true
				return e.account(model, &usage, nil, emit)
			}
			return emit(kind, body)
		})
		if err == nil {
			return nil
		}
		return wire.AsFailure(err)
	})
	if failure != nil {
		return failure
	}
	if reported {
		return nil
	}
	return e.account(model, nil, estimate, emit)
}

func (e *Engine) runByAgent(ctx context.Context, call *Call, emit rpc.Emit) (answer wire.Answer, err error) {
	err = e.payByAgent(ctx, "generate", call.Request, &answer, call.Model, func() wire.Usage {
		return wire.Usage{InputTokens: call.Estimate(), OutputTokens: glance(answer.Message.Reasoning, answer.Message.Content)}
	}, emit)
	return answer, err
}

// AgentsModels returns the agent's list of the models whose names hold every word.
func (e *Engine) AgentsModels(ctx context.Context, words []string) ([]wire.Model, []error) {
	var listed wire.Models
	if err := e.agent.do(ctx, "models", wire.ListModels{Words: words}, &listed, nil); err != nil {
		return nil, []error{err}
	}
	var failures []error
	for _, text := range listed.Failures {
		failures = append(failures, errors.New(text))
	}
	return listed.Models, failures
}
