package session

import (
	"cmp"
	"context"
	"fmt"

	"kumi/cmd/agent/internal/models"
	"kumi/cmd/agent/internal/record"
	"kumi/cmd/agent/internal/shell"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/wire"
	"kumi/prompts"
)

// mostDepth is how many levels of subagents there may be below the user's own agent.
const mostDepth = 2

// subagent does a task in a session of its own. That runs in this process, with
// this team's rules: one that read the settings afresh could be led to others by the folder that it starts in.
func (s *Session) subagent(ctx context.Context, request wire.Subagent, emit rpc.Emit) (outcome wire.Outcome, err error) {
	ctx, leave, err := s.subagents.join(ctx)
	if err != nil {
		return outcome, err
	}
	defer leave()
	switch mode := s.requester().Mode; {
	case s.depth == mostDepth:
		return outcome, fmt.Errorf("subagents nest only %d deep; do the task yourself", mostDepth)
	// Ask is no part of auto: it runs unconfined what the user's patterns allow.
	case request.Mode != "" && request.Mode != mode && request.Mode != wire.ModeRead && mode != wire.ModeYolo:
		return outcome, exit.Errorf(exit.Usage, "a subagent has no more rights than its parent, which is in %s mode; leave the mode out, or give --mode read", mode)
	default:
		request.Mode = cmp.Or(request.Mode, mode)
	}
	request.Key, request.Resume = "", false
	request.Text, request.System = s.secrets.Text(request.Text), s.secrets.Text(request.System)
	if err := cmp.Or(models.Inlined(request.Attachments), s.checkMode(request.Mode), wire.CheckReasoning(request.Reasoning)); err != nil {
		return outcome, err
	}
	if err := s.gate.Subagent(ctx, s.requester(), request.Text); err != nil {
		return outcome, err
	}
	if request.Model != "" {
		if request.Model, err = s.relay().Permit(ctx, "agent", wire.Resolve{Model: request.Model}); err != nil {
			return outcome, err
		}
	}
	child, err := s.spawn(ctx, request)
	if err != nil {
		return outcome, err
	}
	defer func() { err = cmp.Or(err, child.Close()) }()
	outcome, err = child.Prompt(ctx, request.Prompt, func(kind string, body any) error {
		return cmp.Or(child.tellDriver(kind, body), emit(kind, body))
	})
	return outcome, rpc.Emit(child.tellDriver).Finish(outcome, err)
}

// tellDriver passes a subagent's event to the user's own driver, if that has asked for them.
func (s *Session) tellDriver(kind string, body any) error {
	top := s
	for top.parent != nil {
		top = top.parent
	}
	if !top.settings().Subagents {
		return nil
	}
	return top.emit("subagent", wire.SubagentEvent[any]{Name: s.Describe().Name, Kind: kind, Body: body})
}

func (s *Session) spawn(ctx context.Context, request wire.Subagent) (*Session, error) {
	kept, err := record.Start(ctx, wire.Open{})
	if err != nil {
		return nil, err
	}
	own := s.settings()
	child := &Session{team: s.team, audience: &Audience{}, record: kept, parent: s, brief: true, depth: s.depth + 1, steps: request.MaxSteps, wanted: wire.Set{
		User: own.User, Mode: request.Mode, Model: cmp.Or(request.Model, own.Model), Reasoning: cmp.Or(request.Reasoning, own.Reasoning), System: new(joined(*own.System, prompts.Part("subagent"), request.System)),
	}}
	if err := child.start(ctx, shell.Legacy{Surroundings: wire.Surroundings{Dir: request.Dir}}); err != nil {
		return nil, cmp.Or(err, child.Close())
	}
	return child, nil
}
