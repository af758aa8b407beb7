// Command agent has a model do a task in a lasting shell.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/cmd/agent/internal/display"
	"kumi/cmd/agent/internal/loop"
	"kumi/cmd/agent/internal/system"
	"kumi/lib/answer"
	"kumi/lib/config"
	"kumi/lib/current"
	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func main() {
	tool.Main(&cli.Command{
		Name:  "agent",
		Usage: "have a model do a task in a lasting shell",
		Description: tool.Examples(
			"Commands and their output go to stderr, and the final answer to stdout.\nEach command is asked for on the terminal, unless --yolo is given.",
			`agent -m "find out why the tests fail, and fix it"`,
			`go vet ./... 2>&1 | agent --session cleanup -m "fix these"`,
			`agent -c -m "now commit it"`,
		),
		Flags: append(slices.Concat(answer.TaskFlags("the task"), current.SessionFlags()),
			&cli.BoolFlag{Name: "yolo", Usage: "run every command without asking, unconfined"},
			&cli.IntFlag{Name: "max-steps", Value: 200, Usage: "stop after `N` replies from the model (default 200)", Validator: tool.Positive[int]},
			answer.RawFlag(),
			&cli.BoolFlag{Name: "events", Usage: "print events as JSON Lines instead of text"},
		),
		Action: run,
	})
}

func run(ctx context.Context, cmd *cli.Command) error {
	if cmd.Bool("events") {
		emit := rpc.Events(cmd.Writer)
		return emit.Finish(work(ctx, cmd, emit))
	}
	screen := display.New(cmd)
	outcome, err := work(ctx, cmd, screen.Emit)
	tool.SetData(ctx, "session", screen.Session)
	tool.SetData(ctx, "steps", outcome.Steps)
	tool.SetData(ctx, "text", outcome.Message.Content)
	tool.SetData(ctx, "usage", outcome.Usage)
	return cmp.Or(screen.Close(outcome.Message.Content), err)
}

func work(ctx context.Context, cmd *cli.Command, emit rpc.Emit) (outcome loop.Outcome, err error) {
	settings, err := config.Load()
	if err != nil {
		return outcome, err
	}
	task, err := readTask(ctx, cmd, settings)
	if err != nil {
		return outcome, err
	}
	chat, err := sibling.Start("chat", nil)
	if err != nil {
		return outcome, err
	}
	shell, err := sibling.Start("shell", system.Environment(settings))
	if err != nil {
		return outcome, cmp.Or(err, chat.Close())
	}
	defer func() {
		shell.EndInput() // so that the two wind up side by side
		err = cmp.Or(err, chat.Close(), shell.Close())
	}()
	agent := &loop.Agent{Chat: chat.Client, Shell: shell.Client, Emit: emit, Approve: display.Ask}
	if cmd.Bool("yolo") {
		agent.Approve = nil
	}
	session, err := agent.Open(ctx, task.Session)
	if err != nil {
		return outcome, err
	}
	current.SetSession(session.Dir)
	return agent.Run(ctx, task)
}

func readTask(ctx context.Context, cmd *cli.Command, settings *config.Settings) (task loop.Task, err error) {
	task = loop.Task{Model: cmd.String("model"), Reasoning: cmd.String("reasoning"), MaxSteps: cmd.Int("max-steps")}
	if !cmd.IsSet("message") && term.Is(os.Stdin) {
		return task, tool.Usagef(cmd, "there is no task: give one with -m TEXT")
	}
	message, err := answer.Task(cmd, settings)
	if err != nil {
		return task, err
	}
	if task.Session, err = current.Session(cmd); err != nil {
		return task, err
	}
	if task.Params, err = answer.Params(cmd); err != nil {
		return task, err
	}
	if task.System, err = system.Prompt(settings); err != nil {
		return task, fmt.Errorf("cannot read the instructions: %w", err)
	}
	task.Message, err = message.Read(ctx)
	return task, err
}
