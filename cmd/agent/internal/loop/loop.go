// Package loop runs a task: the model answers, its calls run, and it answers again.
//
// It keeps no history. chat holds that on disk, and is sent only what is new.
package loop

import (
	"context"
	"errors"
	"fmt"

	"kumi/lib/rpc"
	"kumi/lib/wire"
	"kumi/prompts"
)

// Agent joins a conversation to a shell.
type Agent struct {
	Chat, Shell *rpc.Client
	Emit        rpc.Emit
	// Approve is asked before each command or input; if it is nil, all are allowed.
	Approve func(context.Context, Action) (Verdict, error)

	// unasked counts what was refused because nobody could be asked.
	unasked int
	// unfinished is set if a command of this reply has not ended.
	unfinished bool
}

// Task is one message from the user, and how to work on it.
type Task struct {
	Session          wire.Open
	System, Message  string
	Model, Reasoning string
	Params           map[string]wire.JSON
	MaxSteps         int
}

// Outcome is the body of the done event that ends a task.
type Outcome struct {
	wire.Answer
	Steps int        `json:"steps"`
	Usage wire.Usage `json:"usage"`
}

// Open opens the conversation, and takes its lock.
func (a *Agent) Open(ctx context.Context, session wire.Open) (opened wire.Opened, err error) {
	if err := a.Chat.Do(ctx, "open", session, &opened, nil); err != nil {
		return opened, err
	}
	return opened, a.Emit("session", opened)
}

// Run works until the model gives an answer with no call in it.
func (a *Agent) Run(ctx context.Context, task Task) (outcome Outcome, err error) {
	for _, message := range []wire.Message{{Role: wire.System, Content: task.System}, {Role: wire.User, Content: task.Message}} {
		if err := a.record(ctx, message); err != nil {
			return outcome, err
		}
	}
	tools := wire.JSON("[" + string(prompts.ShellTool) + "]")
	if err := tools.Compact(); err != nil {
		return outcome, err
	}
	turn := wire.Turn{Model: task.Model, Tools: tools, Params: task.Params, Reasoning: task.Reasoning, Write: true}
	onEvent := rpc.Relay(func(kind string, body any) error {
		if usage, ok := body.(wire.Usage); ok {
			outcome.Usage = outcome.Usage.Plus(usage)
		}
		return a.Emit(kind, body)
	})
	for outcome.Steps < task.MaxSteps {
		outcome.Steps++
		var answer wire.Answer
		if err := a.Chat.Do(ctx, "generate", turn, &answer, onEvent); err != nil {
			return outcome, resumable(ctx, err)
		}
		if len(answer.Message.ToolCalls) == 0 {
			outcome.Answer = answer
			return outcome, a.unaskedError(&answer.Message)
		}
		if err := a.runCalls(ctx, answer.Message.ToolCalls); err != nil {
			return outcome, resumable(ctx, err)
		}
	}
	return outcome, errors.Join(a.unaskedError(nil),
		fmt.Errorf("stopped at step %d with the task unfinished; raise --max-steps, or %s", outcome.Steps, howToResume))
}

// runCalls gives every call a result, also those that a failure keeps from running.
func (a *Agent) runCalls(ctx context.Context, calls []wire.ToolCall) (err error) {
	a.unfinished = false
	for _, call := range calls {
		result := prompts.Notice("skipped")
		if err == nil {
			err = context.Cause(ctx)
		}
		if err == nil {
			result, err = a.runCall(ctx, call)
		}
		if err := a.record(ctx, wire.Message{Role: wire.Tool, ToolCallID: call.ID, Content: result}); err != nil {
			return err
		}
	}
	if err == nil {
		err = context.Cause(ctx)
	}
	return err
}

// record goes through after Ctrl-C too: what happened must be on disk for the session to resume.
func (a *Agent) record(ctx context.Context, message wire.Message) error {
	return a.Chat.Do(context.WithoutCancel(ctx), "add", wire.Add{Message: message}, nil, nil)
}

const howToResume = "go on with agent -c -m TEXT"

func resumable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%w; %s", err, howToResume)
	}
	return err
}

func (a *Agent) unaskedError(answer *wire.Message) error {
	if a.unasked == 0 {
		return nil
	}
	failure := wire.Failf(wire.KindRefused, "there is no terminal to ask on, so no command was run (%d refused); run it on a terminal, or allow all with --yolo", a.unasked)
	failure.Message = answer
	return failure
}
