package loop

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/wire"
	"kumi/prompts"
)

// Action is what a call asks of the shell, and the body of a command event.
type Action struct {
	CallID string `json:"call_id"`
	wire.ShellRequest
}

// Verdict is the answer to a request for approval.
type Verdict struct {
	Allowed bool `json:"allowed"`
	// Reason is for the model.
	Reason string `json:"reason,omitzero"`
}

// Approval is the body of an approval event.
type Approval struct {
	Action
	Verdict
}

// Output is the body of an output event.
type Output struct {
	CallID string `json:"call_id"`
	Text   string `json:"text"`
}

// Result is the body of a result event. Error is set if the shell did nothing.
type Result struct {
	CallID string `json:"call_id"`
	*wire.ShellResult
	Error string `json:"error,omitzero"`
}

// runCall returns what the model is told. Its own mistakes go back to it; an error ends the task.
func (a *Agent) runCall(ctx context.Context, call wire.ToolCall) (string, error) {
	action, err := parseCall(call)
	if err != nil {
		return "Error: " + err.Error() + ". " + prompts.Notice("bad-arguments"), a.Emit("result", Result{CallID: call.ID, Error: err.Error()})
	}
	// It would interrupt a command whose state the model has not seen, and may depend on it.
	if a.unfinished && action.Command != "" {
		return prompts.Notice("unfinished"), a.Emit("result", Result{CallID: call.ID, Error: "the command before it has not ended"})
	}
	if refusal, err := a.refusal(ctx, action); refusal != "" {
		return refusal, err
	}
	if err := a.Emit("command", action); err != nil {
		return prompts.Notice("skipped"), err
	}
	result := &wire.ShellResult{}
	err = a.Shell.Do(ctx, action.request(), action.ShellRequest, result, func(event rpc.Line) error {
		output := Output{CallID: call.ID}
		if event.Type != wire.ShellOutput {
			return nil
		}
		if err := event.Decode(&output); err != nil {
			return err
		}
		return a.Emit("output", output)
	})
	switch {
	case result.State != "":
		a.unfinished = result.State != wire.Exited
		return describe(result), errors.Join(err, a.Emit("result", Result{CallID: call.ID, ShellResult: result}))
	case ctx.Err() != nil || a.Shell.Ended() || exit.Status(err) == exit.Missing || exit.Status(err) == exit.ClosedPipe:
		return prompts.Notice("no-result"), err
	default:
		return fmt.Sprintf("Error: %v", err), a.Emit("result", Result{CallID: call.ID, Error: fmt.Sprint(err)})
	}
}

// refusal returns what to tell the model if the action may not go ahead.
func (a *Agent) refusal(ctx context.Context, action Action) (string, error) {
	if a.Approve == nil || action.request() == wire.ShellWait {
		return "", nil
	}
	verdict, err := a.Approve(ctx, action)
	refusal := ""
	switch {
	case errors.Is(err, term.ErrNobody):
		a.unasked++
		verdict.Reason, refusal = err.Error(), prompts.Notice("nobody-to-ask")
	case err != nil:
		return prompts.Notice("skipped"), err
	case !verdict.Allowed && verdict.Reason != "":
		refusal = prompts.Notice("refused") + " They said: " + verdict.Reason
	case !verdict.Allowed:
		refusal = prompts.Notice("refused")
	}
	if err := a.Emit("approval", Approval{action, verdict}); err != nil {
		return prompts.Notice("skipped"), err
	}
	return refusal, nil
}

func (action Action) request() string {
	switch {
	case action.Command != "":
		return wire.ShellRun
	case action.Input != "":
		return wire.ShellInput
	default:
		return wire.ShellWait
	}
}

// parseCall takes null and "" as absent, since some models fill in every argument.
func parseCall(call wire.ToolCall) (Action, error) {
	action := Action{CallID: call.ID}
	arguments := gjson.Parse(call.Arguments)
	if call.Name != "shell" {
		return action, fmt.Errorf("there is no tool %.40q", call.Name)
	}
	if !gjson.Valid(call.Arguments) || !arguments.IsObject() {
		return action, errors.New("the arguments are not a JSON object")
	}
	for name, value := range arguments.ForEach {
		switch {
		case value.String() == "":
		case name.Str == "command" && value.Type == gjson.String:
			action.Command = value.Str
		case name.Str == "input" && value.Type == gjson.String:
			action.Input = value.Str
		case name.Str == "command", name.Str == "input":
			return action, fmt.Errorf("%s is not a string", name.Str)
		case name.Str == "timeout":
			seconds, err := strconv.ParseFloat(value.String(), 64)
			if action.Timeout = min(seconds, 1e9); err != nil || !(seconds >= 0) {
				return action, errors.New("timeout is not a number of seconds")
			}
		default: // such as a directory to run in, which it would be unsafe to ignore
			return action, fmt.Errorf("there is no argument %.40q", name.Str)
		}
	}
	switch {
	case action.Command != "" && action.Input != "":
		return action, errors.New("command and input cannot go together")
	case action.ShellRequest == wire.ShellRequest{}:
		return action, errors.New("there is no command")
	}
	return action, nil
}

// describe words a result for the model.
func describe(result *wire.ShellResult) string {
	var lines []string
	for _, note := range result.Notes {
		lines = append(lines, "["+note+"]")
	}
	if output := strings.TrimSuffix(result.Output, "\n"); output != "" {
		lines = append(lines, output)
	}
	if result.Status != nil {
		return strings.Join(append(lines, fmt.Sprintf("[exit status %d]", *result.Status)), "\n")
	}
	return strings.Join(append(lines, prompts.Notice(result.State)), "\n")
}
