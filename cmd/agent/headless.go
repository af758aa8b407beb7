package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/agent/internal/display"
	"kumi/cmd/agent/internal/session"
	"kumi/lib/answer"
	"kumi/lib/config"
	"kumi/lib/current"
	"kumi/lib/parent"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// inEvents makes a failure the last event too, if events were asked for.
func inEvents(cmd *cli.Command, err error) error {
	if cmd.Bool("events") {
		return rpc.Events(cmd.Writer).Finish(nil, err)
	}
	return err
}

// headless does one task.
func headless(ctx context.Context, cmd *cli.Command, options session.Options) error {
	work := ownWork
	if term.InAgent() {
		work = asSubagent
	}
	if cmd.Bool("events") {
		emit := rpc.Events(cmd.Writer)
		return emit.Finish(work(ctx, cmd, options, emit, display.NewQuestions(nil)))
	}
	screen := display.New(cmd)
	outcome, err := work(ctx, cmd, options, screen.Emit, display.NewQuestions(screen))
	tool.SetData(ctx, "session", screen.Session)
	tool.SetData(ctx, "steps", outcome.Steps)
	tool.SetData(ctx, "text", outcome.Message.Content)
	tool.SetData(ctx, "usage", outcome.Usage)
	return cmp.Or(screen.Close(outcome.Message.Content), err)
}

func ownWork(ctx context.Context, cmd *cli.Command, options session.Options, emit rpc.Emit, questions *display.Questions) (outcome wire.Outcome, err error) {
	settings, err := config.Load()
	if err != nil {
		return outcome, err
	}
	open, err := current.Session(cmd)
	if err != nil {
		return outcome, err
	}
	task, err := readTask(ctx, cmd, settings)
	if err != nil {
		return outcome, err
	}
	audience := &session.Audience{}
	options.Brief = true
	agent, err := session.Start(ctx, options, open, audience, func(ctx context.Context, question wire.Approval) (wire.Approve, error) {
		if heard, err := audience.Send("approval", question); err != nil || !heard {
			return wire.Approve{}, cmp.Or(err, term.ErrNobody)
		}
		return questions.Ask(ctx, question)
	})
	if err != nil {
		return outcome, err
	}
	outcome, err = agent.Prompt(ctx, wire.Prompt{Text: task}, emit)
	return outcome, cmp.Or(err, agent.Close())
}

// subagentFlags are those that grant nothing.
var subagentFlags = []string{"message", "no-stdin", "model", "reasoning", "mode", "no-confirm", "yolo", "max-steps", "check", "schema", "system", "raw", "events", "json"}

// asSubagent has the task done by the agent in whose shell this one runs.
func asSubagent(ctx context.Context, cmd *cli.Command, options session.Options, emit rpc.Emit, _ *display.Questions) (outcome wire.Outcome, err error) {
	for _, flag := range cmd.Flags {
		if name := flag.Names()[0]; flag.IsSet() && !slices.Contains(subagentFlags, name) {
			return outcome, tool.Usagef(cmd, "a subagent has a new session with its parent's rights and limits, so leave out --%s", name)
		}
	}
	request := wire.Subagent{
		Prompt: wire.Prompt{Check: options.Check, Schema: options.Schema},
		Model:  options.Model, Mode: options.Mode, Reasoning: options.Reasoning, System: *cmp.Or(options.System, new("")), MaxSteps: options.Limits.Steps,
	}
	if request.Text, err = readTask(ctx, cmd, &config.Settings{}); err != nil {
		return outcome, err
	}
	if request.Dir, err = os.Getwd(); err != nil {
		return outcome, err
	}
	err = parent.Do(ctx, wire.SocketSubagent, request, &outcome, func(event rpc.Line) error {
		if cmd.Bool("events") {
			var members map[string]wire.JSON
			if err := event.Decode(&members); err != nil {
				return err
			}
			delete(members, "type")
			delete(members, "id")
			return emit(event.Type, members)
		}
		return brief(event, emit)
	})
	return outcome, err
}

// brief shows only the start of each command. The parent's model reads this, and has a subagent so as not to read the rest.
func brief(event rpc.Line, emit rpc.Emit) error {
	var body struct {
		wire.Session
		Command string `json:"command"`
		Text    string `json:"text"`
	}
	switch {
	case event.Type == "session" && event.Decode(&body) == nil:
		return emit(event.Type, body.Session)
	case event.Type == "notice" && event.Decode(&body) == nil:
		return emit(event.Type, wire.Text{Text: body.Text})
	case event.Type == "command" && event.Decode(&body) == nil && body.Command != "":
		first, _, _ := strings.Cut(body.Command, "\n")
		return emit(event.Type, wire.Action{ShellRequest: wire.ShellRequest{Command: fmt.Sprintf("%.80s", first)}})
	}
	return nil
}

func readTask(ctx context.Context, cmd *cli.Command, settings *config.Settings) (string, error) {
	words, err := tool.Words(cmd)
	switch {
	case err != nil:
		return "", err
	case words != "" && cmd.IsSet("message"):
		return "", tool.Usagef(cmd, "%.40q stands beside -m: put the whole task in quotes", words)
	case words != "":
		if err := cmd.Set("message", words); err != nil {
			return "", err
		}
	case !cmd.IsSet("message") && term.Is(os.Stdin):
		return "", tool.Usagef(cmd, "there is no task: give one with -m TEXT")
	}
	message, err := answer.Task(cmd, settings)
	if err != nil {
		return "", err
	}
	return message.Read(ctx)
}
