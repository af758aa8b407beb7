// Plan changes and prints the checklist that the agent keeps with a conversation.
package main

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/input"
	"kumi/lib/parent"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func main() {
	const steps = "Each argument is a step; with none, each line of stdin is."
	tool.Main(&cli.Command{
		Name: "plan", Usage: "keep a checklist of the task's steps",
		Description: tool.Examples(steps, `plan set 'Find the cause' 'Fix it' 'Run the tests'`, `plan done 1 2`),
		Action:      printing(show),
		Commands: []*cli.Command{{
			Name: "set", ArgsUsage: "[STEP…]", Usage: "replace the plan",
			Description: tool.Examples(steps, `plan set 'Find the cause' 'Fix it'`, `plan set <steps.md`), Action: printing(write),
		}, {
			Name: "add", ArgsUsage: "[STEP…]", Usage: "add steps at the end",
			Description: tool.Examples(steps, `plan add 'Update the docs'`), Action: printing(write),
		}, {
			Name: "done", ArgsUsage: "[N…]", Usage: "tick steps; with no N, the first open one",
			Description: tool.Examples("N is a number, a range, all, or a step's words.", `plan done 2`, `plan done 1-3`), Action: printing(done),
		}, {
			Name: "show", Aliases: []string{"list"}, Usage: "print the plan",
			Description: tool.Examples("Every other command prints it too.", `plan show`), Action: printing(show),
		}},
	})
}

func printing(action func(context.Context, *cli.Command) ([]wire.Step, error)) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		steps, err := action(ctx, cmd)
		if err != nil {
			return err
		}
		tool.SetData(ctx, "steps", steps)
		if len(steps) == 0 {
			term.Warn("there is no plan; make one with plan set STEP…")
		}
		_, err = io.WriteString(cmd.Writer, wire.Plan{Steps: steps}.String())
		return err
	}
}

func send(ctx context.Context, change wire.ChangePlan) ([]wire.Step, error) {
	var plan wire.Plan
	err := parent.Do(ctx, wire.SocketPlan, change, &plan, nil)
	return plan.Steps, err
}

func show(ctx context.Context, _ *cli.Command) ([]wire.Step, error) {
	return send(ctx, wire.ChangePlan{})
}

func write(ctx context.Context, cmd *cli.Command) (plan []wire.Step, err error) {
	text := strings.Join(cmd.Args().Slice(), "\n")
	if (!cmd.Args().Present() || text == "-") && !term.Is(os.Stdin) {
		if text, err = (input.Prompt{MayBeEmpty: true}).Read(ctx); err != nil {
			return nil, err
		}
	}
	steps, err := stepsOf(text)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, step := range steps {
		texts = append(texts, step.Text)
	}
	change := wire.ChangePlan{Add: texts}
	if cmd.Name == "set" {
		change = wire.ChangePlan{Set: texts}
	}
	if plan, err = send(ctx, change); err != nil {
		return nil, err
	}
	// Only now is it known what numbers the steps that came ticked have got.
	var ticked []int
	for i, step := range steps {
		if step.Done {
			ticked = append(ticked, len(plan)-len(steps)+i+1)
		}
	}
	if ticked == nil {
		return plan, nil
	}
	return send(ctx, wire.ChangePlan{Done: ticked})
}

func done(ctx context.Context, cmd *cli.Command) ([]wire.Step, error) {
	words := strings.Join(cmd.Args().Slice(), " ")
	numbers := numbersOf(words)
	if numbers == nil {
		plan, err := show(ctx, cmd)
		if err != nil {
			return nil, err
		}
		if numbers, err = find(plan, words); err != nil {
			return nil, err
		}
	}
	return send(ctx, wire.ChangePlan{Done: numbers})
}
