package session

import (
	"context"
	"errors"
	"fmt"

	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/wire"
	"kumi/prompts"
)

// Take keeps every turn from starting until release is called. It fails if one is under way.
func (s *Session) Take(ctx context.Context) (release func(), err error) {
	if !s.queue.tryEnter() {
		return nil, errors.New("the agent is at work; wait for it, or cancel that first")
	}
	return func() { s.queue.leave(ctx, false) }, nil
}

// between does one of the user's own requests, which must find no turn under way.
func between[Result any](ctx context.Context, s *Session, emit rpc.Emit, do func() (Result, error)) (none Result, _ error) {
	release, err := s.Take(ctx)
	if err != nil {
		return none, err
	}
	defer release()
	s.audience.hold(emit)
	defer s.audience.hold(nil)
	return do()
}

// Run runs a command of the user's in the model's shell, and tells the model with the next prompt.
func (s *Session) Run(ctx context.Context, request wire.ShellRequest, emit rpc.Emit) (*wire.ShellResult, error) {
	return between(ctx, s, emit, func() (*wire.ShellResult, error) {
		rpc.Release(ctx)
		if request == (wire.ShellRequest{}) || request.Command != "" && request.Input != "" {
			return nil, exit.Errorf(exit.Usage, "run takes a command, or input, or only a timeout")
		}
		if err := s.settleMode(ctx); err != nil {
			return nil, err
		}
		s.runningConfined = s.runningConfined && request.Command == ""
		told, result, err := s.execute(ctx, wire.Action{ShellRequest: request}, request.Command)
		if result == nil {
			return nil, errors.Join(err, errors.New(told))
		}
		if request.Command != "" {
			told = joined(fmt.Sprintf(prompts.Notice("user-ran"), s.secrets.Text(request.Command)), told)
		}
		s.notify("", told)
		return result, err
	})
}

// Compact summarises the conversation.
func (s *Session) Compact(ctx context.Context, request wire.Compact, emit rpc.Emit) (wire.Compacted, error) {
	return between(ctx, s, emit, func() (compacted wire.Compacted, err error) {
		if rpc.Release(ctx); s.record.Dir == "" {
			return compacted, nil
		}
		request.Model, request.Params = s.settings().Model, s.params
		_, err = s.meter.Count(s.emit, func(onEvent func(rpc.Line) error) error {
			return s.record.Do(ctx, "compact", request, &compacted, onEvent)
		})
		return compacted, err
	})
}

// Diff returns what the last turns changed.
func (s *Session) Diff(ctx context.Context, request wire.TakeBack, emit rpc.Emit) (wire.Text, error) {
	return between(ctx, s, emit, func() (diff wire.Text, err error) {
		diff.Text, err = s.record.Diff(ctx, request, false)
		return diff, err
	})
}

// Undo takes back the last turns' changes to files.
func (s *Session) Undo(ctx context.Context, request wire.TakeBack, emit rpc.Emit) (wire.TakenBack, error) {
	return between(ctx, s, emit, func() (wire.TakenBack, error) {
		taken, err := s.record.Undo(ctx, request.Turns)
		return s.notingJobs(taken.TakenBack, err)
	})
}

// Redo takes the last undo back.
func (s *Session) Redo(ctx context.Context, _ struct{}, emit rpc.Emit) (wire.TakenBack, error) {
	return between(ctx, s, emit, func() (wire.TakenBack, error) {
		taken, err := s.record.Redo(ctx)
		return taken.TakenBack, err
	})
}

func (s *Session) notingJobs(taken wire.TakenBack, err error) (wire.TakenBack, error) {
	if jobs := s.runningJobs(); jobs != "" {
		taken.Uncovered = append(taken.Uncovered, "not taken back: what these jobs, which still run, changed after their turn: "+jobs)
	}
	return taken, err
}

// Rewind takes back their messages too.
func (s *Session) Rewind(ctx context.Context, request wire.TakeBack, emit rpc.Emit) (wire.TakenBack, error) {
	return between(ctx, s, emit, func() (wire.TakenBack, error) {
		taken, err := s.notingJobs(s.record.Rewind(ctx, request))
		if err != nil {
			return taken, err
		}
		s.locked(func() { s.plan = s.record.Plan })
		return taken, s.emit("plan", wire.Plan{Steps: s.record.Plan})
	})
}

// Turns lists the turns that can be rewound.
func (s *Session) Turns(ctx context.Context, _ struct{}, emit rpc.Emit) (wire.Turns, error) {
	return between(ctx, s, emit, func() (wire.Turns, error) { return wire.Turns{Turns: s.record.Titles()}, nil })
}

// Read returns the conversation's messages, as chat gives them.
func (s *Session) Read(ctx context.Context, _ struct{}, emit rpc.Emit) (any, error) {
	return between(ctx, s, emit, func() (any, error) {
		read := struct {
			Messages wire.JSON `json:"messages"`
		}{wire.JSON("[]")}
		if s.record.Dir == "" {
			return read, nil
		}
		err := s.record.Do(ctx, "read", nil, &read, nil)
		return read, err
	})
}
