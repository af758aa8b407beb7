package gate

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Asker puts a question to whoever drives the agent, having emitted its event. With nobody there, it returns term.ErrNobody.
type Asker func(ctx context.Context, question wire.Approval) (wire.Approve, error)

// Desk puts questions one at a time, for an agent and all its subagents.
type Desk struct {
	ask  Asker
	emit rpc.Emit
	// open has room for the one question that is being asked.
	open  chan struct{}
	asked atomic.Int64
}

// NewDesk returns a desk that asks through ask, and tells emit of each answer.
func NewDesk(ask Asker, emit rpc.Emit) *Desk {
	return &Desk{ask: ask, emit: emit, open: make(chan struct{}, 1)}
}

// Ask waits for its turn, and then for the answer. If settled reports that an
// answer given meanwhile covers this question too, it is a yes with no asking.
func (d *Desk) Ask(ctx context.Context, question wire.Approval, settled func() bool, apply func(wire.Approve)) (wire.Approve, error) {
	select {
	case d.open <- struct{}{}:
		defer func() { <-d.open }()
	case <-ctx.Done():
		return wire.Approve{}, context.Cause(ctx)
	}
	if settled != nil && settled() {
		return wire.Approve{Answer: wire.Yes}, nil
	}
	question.Approval = int(d.asked.Add(1))
	answer, err := d.ask(ctx, question)
	if err != nil {
		answer = wire.Approve{Answer: wire.No}
	} else if apply != nil {
		apply(answer)
	}
	if answer.Approval = question.Approval; errors.Is(err, term.ErrNobody) {
		answer.Reason = err.Error()
	}
	_ = d.emit("answered", answer) // a broken output ends the turn at its next event
	return answer, err
}

// Activity changes whenever a question is asked or answered.
func (d *Desk) Activity() (asked int64, open bool) { return d.asked.Load(), len(d.open) > 0 }

// Offers reports whether an answer is one that the question takes.
func Offers(question wire.Approval, answer wire.Approve) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(question.Choices, func(choice wire.Choice) bool { return choice.Answer == name })
	}
	if answer.Command != "" {
		return answer.Answer == wire.Yes && has(wire.Edit)
	}
	return answer.Answer == wire.Yes || answer.Answer == wire.No || answer.Answer != wire.Edit && has(answer.Answer)
}
