package room

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// Room is one conversation's. It is safe for concurrent use.
type Room struct {
	Name string
	// Changes tells of a change of Live.
	Changes Signal
	hub     *Hub

	// acting is held while a request is being started, and guards the four below.
	acting sync.Mutex
	agent  *sibling.Coprocess
	idle   *time.Timer
	// outdated is set if the settings have changed since the agent read them.
	outdated bool
	// line is closed once the last request to a plain chat has ended.
	line chan struct{}

	mu    sync.Mutex
	state state
	// open counts the requests under way. They share turn, which stop ends.
	open int
	turn context.Context
	stop context.CancelFunc
	// subagents are those whose turns have not ended.
	subagents []*Room
}

// Live returns what is under way now.
func (r *Room) Live() Live {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state.Live
}

func (r *Room) doing() string {
	switch live := r.Live(); {
	case live.Question != nil:
		return "asking"
	case live.Running:
		return "running"
	}
	return ""
}

func (r *Room) change(edit func(*state)) {
	r.mu.Lock()
	running, question := r.state.Running, r.state.Question
	edit(&r.state)
	moved := running != r.state.Running || question != r.state.Question
	r.mu.Unlock()
	if r.Changes.send(); moved {
		r.hub.Changes.send()
	}
}

func (r *Room) warn(line string) { r.change(func(s *state) { s.note(line) }) }

func (r *Room) hear(event rpc.Line) error {
	if event.Type == "subagent" {
		r.passDown(decoded[wire.SubagentEvent[wire.JSON]](event))
	} else {
		r.change(func(s *state) { s.apply(event) })
	}
	return nil
}

func (r *Room) passDown(event wire.SubagentEvent[wire.JSON]) {
	child, err := r.hub.Room(event.Name)
	if err != nil {
		return // it failed before it had a conversation
	}
	r.mu.Lock()
	isNew := !slices.Contains(r.subagents, child)
	if isNew {
		r.subagents = append(r.subagents, child)
	}
	began := r.state.Began
	r.mu.Unlock()
	line := rpc.Line{Type: event.Kind, JSON: event.Body}
	child.change(func(s *state) {
		if isNew {
			s.Running, s.Warm, s.Began = true, true, began
		}
		if s.apply(line); line.Type == rpc.Done || line.Type == rpc.Error {
			s.endSubagent()
		}
		if line.Type == rpc.Error {
			s.fail(new(decoded[wire.Failure](line)))
		}
	})
}

func (s *state) endSubagent() {
	s.endTurn()
	s.Warm, s.Jobs = false, nil
}

func (s *state) fail(err error) {
	if failure := wire.AsFailure(err); failure.Kind != wire.KindCancelled && !errors.Is(err, context.Canceled) {
		failure.Message, s.Failure = nil, failure
	}
}

// launch runs a request in the background, as part of the turn. It needs acting. If there is a
// message, it is shown as pending, and outlasts a failure, so that what was typed is never lost.
func (r *Room) launch(message *Message, sent time.Time, request func(context.Context) error) {
	id := rand.Text()
	var ctx context.Context
	var withdraw context.CancelFunc
	r.change(func(s *state) {
		if r.open == 0 {
			s.Running, s.Began, s.Failure = true, sent, nil
		}
		if r.open == 0 || r.turn.Err() != nil {
			r.turn, r.stop = context.WithCancel(r.hub.ctx)
		}
		if ctx, withdraw = context.WithCancel(r.turn); message != nil {
			s.Pending = append(slices.Clip(s.Pending), Pending{
				ID: id, Text: message.Text, Attachments: message.names(), Sent: sent, Queued: r.open > 0, message: *message, withdraw: withdraw,
			})
		}
		r.open++
	})
	r.hub.turns.Go(func() {
		defer withdraw()
		r.land(id, request(ctx))
	})
}

func (r *Room) land(id string, err error) {
	var left []*Room
	r.change(func(s *state) {
		if s.Stores++; err != nil {
			s.fail(err)
		}
		if i := s.pending(id); i >= 0 && err != nil {
			s.Pending = slices.Clone(s.Pending)
			s.Pending[i].Failed = true
		} else {
			s.settle(id)
		}
		if r.open--; r.open == 0 {
			r.stop()
			s.endTurn()
			left, r.subagents = r.subagents, nil
		}
	})
	for _, child := range left {
		child.change((*state).endSubagent)
	}
}

func (s *state) pending(id string) int {
	return slices.IndexFunc(s.Pending, func(p Pending) bool { return p.ID == id })
}

func (s *state) settle(id string) {
	if i := s.pending(id); i >= 0 {
		s.Pending = slices.Clone(s.Pending)
		s.Pending[i].Settled, s.Pending[i].Failed, s.Pending[i].message = true, false, Message{}
	}
	if !slices.ContainsFunc(s.Pending, func(p Pending) bool { return !p.Settled }) {
		s.Pending = nil
	}
}

// Settle notes that a pending message is stored, although its request has failed.
func (r *Room) Settle(id string) { r.change(func(s *state) { s.settle(id) }) }

// Stop ends the turn. The messages that wait are not sent.
func (r *Room) Stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stop != nil {
		r.stop()
	}
}

// Withdraw takes back a pending message, and returns it.
func (r *Room) Withdraw(id string) (Message, error) {
	var taken Pending
	r.change(func(s *state) {
		if i := s.pending(id); i >= 0 && !s.Pending[i].Settled {
			taken, s.Pending = s.Pending[i], slices.Delete(slices.Clone(s.Pending), i, i+1)
		}
	})
	if taken.ID == "" {
		return Message{}, exit.Errorf(exit.Usage, "that message has been sent or taken back meanwhile")
	}
	taken.withdraw()
	return taken.message.loaded(), nil
}

// whenIdle does what must find no turn under way.
func (r *Room) whenIdle(act func() error) error {
	r.acting.Lock()
	defer r.acting.Unlock()
	if r.Live().Running {
		return wire.Failf(wire.KindBusy, "a turn is under way here; wait for it, or stop it first")
	}
	defer r.change(func(s *state) { s.Stores++ })
	return act()
}
