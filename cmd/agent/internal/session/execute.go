package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"kumi/cmd/agent/internal/record"
	"kumi/lib/exit"
	"kumi/lib/told"
	"kumi/lib/wire"
	"kumi/prompts"
)

// execute shows the action, and has the shell do it with command as its text.
func (s *Session) execute(ctx context.Context, action wire.Action, command string) (_ string, _ *wire.ShellResult, err error) {
	if err := s.emit("command", action); err != nil {
		return prompts.Notice("skipped"), nil, err
	}
	request := action.ShellRequest
	request.Command = command
	result, err := s.await(ctx, request, func(text string) error { return s.emit("output", wire.Output{CallID: action.CallID, Text: text}) })
	switch {
	case result.State != "":
		// A result is stored only after the state that the model will count on. For most commands that need not be waited for.
		if s.commandRuns = result.State != wire.Exited; action.CallID == "" || s.shell.MayHaveMoved(command, result) {
			err = errors.Join(err, s.saveState(ctx))
		}
		return told.Words(result), result, errors.Join(err, s.emit("result", wire.Result{CallID: action.CallID, ShellResult: result}))
	case ctx.Err() != nil || exit.Status(err) == exit.Missing || exit.Status(err) == exit.ClosedPipe, s.shell.Ended() && !s.shell.HasWorked():
		return prompts.Notice("no-result"), nil, err
	case s.shell.Ended(): // as after the model's own kill -9
		return prompts.Notice("no-result"), nil, cmp.Or(s.emit("result", wire.Result{CallID: action.CallID, Error: "the shell has gone"}), s.settleMode(ctx))
	default:
		return fmt.Sprintf("Error: %v", err), nil, s.emit("result", wire.Result{CallID: action.CallID, Error: fmt.Sprint(err)})
	}
}

// await does not count against a command the time in which a question was open.
func (s *Session) await(ctx context.Context, request wire.ShellRequest, onOutput func(string) error) (*wire.ShellResult, error) {
	ctx, stop := s.inMode(ctx)
	defer stop()
	var output string
	var notes []string
	for {
		before, wasOpen := s.gate.Desk.Activity()
		result, err := s.shell.Do(ctx, request, onOutput)
		result.Output, result.Notes = output+result.Output, append(notes, result.Notes...)
		if errors.Is(err, errModeChanged) && result.State != "" {
			result.Notes = append(result.Notes, err.Error())
			return result, nil
		}
		after, open := s.gate.Desk.Activity()
		if err != nil || result.State != wire.Running || !open && !wasOpen && after == before || len(result.Output) > mostWhileAsking {
			return result, err
		}
		output, notes, request = result.Output, result.Notes, wire.ShellRequest{Timeout: request.Timeout}
	}
}

// mostWhileAsking bounds the output that is gathered so: a command that prints this much is not waiting for the answer.
const mostWhileAsking = 8 << 10

// saveState stores what a command may have changed and a later agent needs.
func (s *Session) saveState(ctx context.Context) error {
	if s.record.Dir == "" || s.shell == nil {
		return nil
	}
	legacy := s.shell.Legacy()
	legacy.Busy = s.commandRuns || s.runningJobs() != ""
	return cmp.Or(s.record.Encode(ctx, record.Surroundings, legacy), s.savePlan(ctx))
}

func (s *Session) savePlan(ctx context.Context) error {
	return s.record.SetPlan(ctx, s.Describe().Plan)
}
