package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kumi/cmd/agent/internal/gate"
	"kumi/cmd/agent/internal/policy"
	"kumi/cmd/agent/internal/shell"
	"kumi/lib/wire"
	"kumi/prompts"
)

// runCalls gives every call a result, also those that a failure keeps from running.
func (t *turn) runCalls(ctx context.Context, calls []wire.ToolCall) (err error) {
	t.unfinished = false
	for _, call := range calls {
		message := wire.Message{Role: wire.Tool, ToolCallID: call.ID, Content: prompts.Notice("skipped")}
		var remarks wire.Remarks
		if err = cmp.Or(err, context.Cause(ctx)); err == nil {
			t.ran = ""
			message.Content, err = t.runCall(ctx, call)
			message.Content, remarks.Ran = joined(message.Content, t.takeNotices()), t.ran
			t.locked(func() { message.Attachments, remarks.Edits, t.shown, t.edits = t.shown, t.edits, nil, nil })
		}
		if _, err := t.record.Add(ctx, message, remarks); err != nil {
			return err
		}
		err = cmp.Or(err, t.saveState(ctx))
	}
	return cmp.Or(err, context.Cause(ctx))
}

// runCall returns what the model is told. Its own mistakes go back to it; an error ends the turn.
func (t *turn) runCall(ctx context.Context, call wire.ToolCall) (told string, err error) {
	var result *wire.ShellResult
	action, mistake := parseCall(call)
	switch {
	case mistake != nil:
		told, err = "Error: "+mistake.Error()+". "+prompts.Notice("bad-arguments"), t.emit("result", wire.Result{CallID: call.ID, Error: mistake.Error()})
	case t.unfinished && action.Command != "": // it would interrupt a command whose state the model has not seen, and may depend on it
		return prompts.Notice("unfinished"), t.emit("result", wire.Result{CallID: call.ID, Error: "the command before it has not ended"})
	default:
		told, result, err = t.perform(ctx, action, action.Command, false)
	}
	if err != nil {
		return told, err
	}
	isWaiting := strings.Contains(action.Command, "job wait") && t.runningJobs() != "" // which fails at each timeout
	nudge, err := t.repeats.note(cmp.Or(action.Command, call.Arguments), !succeeded(result) && !isWaiting, t.outcome.Steps)
	return joined(told, nudge), err
}

func succeeded(result *wire.ShellResult) bool {
	return result != nil && (result.Status == nil || *result.Status == 0)
}

// perform judges an action, unless it is the user's own, and has the shell do it. Command is its text for the shell.
// There is no result if the shell did nothing.
func (t *turn) perform(ctx context.Context, action wire.Action, command string, usersOwn bool) (told string, result *wire.ShellResult, err error) {
	if err := t.settleMode(ctx); err != nil {
		return prompts.Notice("skipped"), nil, err
	}
	t.locked(func() { t.origin.CallID = action.CallID })
	defer t.locked(func() { t.origin.CallID = "" })
	pass := gate.Pass{Verdict: policy.Verdict{Way: policy.Direct}}
	if !usersOwn {
		pass, err = t.judge(ctx, action)
	}
	if refusal, ok := errors.AsType[*gate.Refusal](err); ok {
		return refusal.Notice, nil, t.emit("result", wire.Result{CallID: action.CallID, Refused: &action.ShellRequest, Error: refusal.Brief})
	}
	if pass.Edited != "" {
		action.Command, command, told = pass.Edited, pass.Edited, fmt.Sprintf(prompts.Notice("edited"), t.secrets.Text(pass.Edited))
	}
	if err == nil && action.Command != "" {
		command, err = t.prepare(ctx, pass, command)
	}
	if err != nil {
		return prompts.Notice("skipped"), nil, err
	}
	t.ran = t.secrets.Text(pass.Edited)
	outcome, result, err := t.execute(ctx, action, command)
	t.unfinished = result != nil && result.State != wire.Exited
	return joined(told, outcome), result, err
}

func (t *turn) judge(ctx context.Context, action wire.Action) (pass gate.Pass, err error) {
	if err := cmp.Or(t.gate.Refused(wire.AboutCommand, action.Command), t.gate.Refused(wire.AboutInput, action.Input)); err != nil {
		return pass, err
	}
	switch shell.Kind(action.ShellRequest) {
	case wire.ShellInput:
		return pass, t.gate.Input(ctx, t.from(), action.Input, t.runningConfined || t.shell.Sandbox != nil)
	case wire.ShellWait:
		return pass, nil
	}
	from := t.from()
	if from.Mode == wire.ModeAsk && t.shell.Sandbox != nil { // with no filesystem, there is nothing for a command to harm
		return gate.Pass{Verdict: policy.Verdict{Way: policy.Direct}}, t.gate.Forbids(action.Command)
	}
	if pass, err = t.gate.Command(ctx, from, action.Command, t.shell.ForPolicy); err != nil {
		return pass, err
	}
	if pass.Auto {
		t.locked(func() { t.wanted.Mode = wire.ModeAuto })
	}
	// The mode may also have been set while the question was open.
	if err := t.settleMode(ctx); err != nil || t.from().Mode != from.Mode && t.from().Mode != wire.ModeAsk {
		return gate.Pass{Verdict: policy.Verdict{Way: policy.Direct}, Edited: pass.Edited}, err
	}
	if t.from().Mode != from.Mode {
		return t.judge(ctx, action)
	}
	return pass, nil
}

// prepare returns the text for the shell, once what the command could change has been saved.
func (t *turn) prepare(ctx context.Context, pass gate.Pass, command string) (string, error) {
	mode := t.from().Mode
	t.locked(func() { t.origin.Approved = pass.Approved })
	if t.runningConfined = pass.Way == policy.Confined; t.runningConfined {
		return shell.Confine(pass.Verdict, t.reader())
	}
	t.locked(func() {
		t.origin.Covered = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.origin.Covered, pass.Programs))))
	})
	if mode == wire.ModeRead {
		return command, nil
	}
	uncovered, first, err := t.guard.BeforeChange(ctx)
	for _, sentence := range uncovered {
		if !slices.Contains(t.uncovered, sentence) {
			t.uncovered = append(t.uncovered, sentence)
			t.warn("checkpoint: %s", sentence)
		}
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil && mode == wire.ModeAuto:
		return "", fmt.Errorf("auto mode stops, as its changes could not be taken back: %w", err)
	case err != nil && first:
		t.warn("this turn cannot be undone: %v", err)
		return command, t.guard.GoOnUnsaved(ctx)
	}
	return command, nil
}
