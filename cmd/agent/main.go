// Command agent has a model do a task in a lasting shell.
package main

import (
	"context"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/cmd/agent/internal/server"
	"kumi/lib/answer"
	"kumi/lib/config"
	"kumi/lib/confine"
	"kumi/lib/current"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func main() {
	tool.Main(&cli.Command{
		Name:      "agent",
		Usage:     "have a model do a task in a lasting shell",
		ArgsUsage: "[TEXT…]",
		Description: tool.Examples(
			"On a terminal it is interactive. With -m it does one task: the work goes to stderr, and the final answer to stdout.\n"+
				"By default it asks before each command that does more than read. In its own shell, agent -m is a subagent.",
			`agent`,
			`agent --no-confirm --check "go test ./..." -m "fix the tests"`,
			`git diff | agent --mode read -m "review this"`,
			`agent -c -m "now commit it"`,
			`agent diff; agent undo`,
		),
		Metadata: tool.Offer{Effect: tool.Changes, Online: true, Takes: "message:text! system:text model:model reasoning schema:object max-steps max-cost max-time", Risky: "mode check session:name"}.Metadata(),
		Flags: local(slices.Concat(answer.TaskFlags("the task"), current.SessionFlags(), []cli.Flag{
			&cli.StringFlag{Name: "mode", Usage: "work in `MODE`: read, ask, auto or yolo", Validator: config.CheckMode},
			&cli.BoolFlag{Name: "no-confirm", Usage: "auto mode: run every command at once, in a sandbox"},
			&cli.BoolFlag{Name: "yolo", Usage: "run every command at once, unconfined"},
			&cli.StringSliceFlag{Name: "allow", Usage: "run commands that match `PATTERN` unasked, such as 'go test *'"},
			&cli.BoolFlag{Name: "deny-sensitive", Usage: "answer every question with no"},
			&cli.StringFlag{Name: "workspace", Usage: "work in `DIR` (default: the repository, else here)", Validator: tool.NotEmpty},
			&cli.StringSliceFlag{Name: "add-dir", Usage: "add `DIR` to the workspace"},
		}, confine.Flags(), []cli.Flag{
			&cli.IntFlag{Name: "max-steps", Usage: "stop after `N` replies from the model (default 200)", HideDefault: true, Validator: tool.Positive[int]},
			&cli.FloatFlag{Name: "max-cost", Usage: "stop once the turn has cost `DOLLARS`", HideDefault: true, Validator: tool.Positive[float64]},
			&cli.FloatFlag{Name: "max-time", Usage: "stop after `S` seconds", HideDefault: true, Validator: tool.Positive[float64]},
			&cli.StringFlag{Name: "check", Usage: "go on until `COMMAND` passes"},
			&cli.StringFlag{Name: "schema", Usage: "give the final answer as JSON that fits `SCHEMA`, as for llm"},
			&cli.StringFlag{Name: "system", Aliases: []string{"s"}, Usage: "end the system prompt with `TEXT` or @FILE"},
			&cli.StringFlag{Name: "user", Usage: "work for the person with this `ID`, with their memories and nobody else's", Validator: wire.CheckUser},
			&cli.BoolFlag{Name: "show-prompt", Usage: "print the system prompt"},
			answer.RawFlag(),
			&cli.BoolFlag{Name: "events", Usage: "print events as JSON Lines instead of text"},
			tool.RPCFlag(),
		})),
		Action: run,
		Commands: []*cli.Command{{
			Name: "diff", Usage: "show what the last turn changed",
			Description: tool.Examples("It is the latest session in this folder, unless --session names one.", `agent diff`, `agent diff --all`),
			Flags:       []cli.Flag{sessionFlag(), &cli.BoolFlag{Name: "all", Usage: "show what the whole session changed"}}, Action: diff,
		}, {
			Name: "undo", ArgsUsage: "[N]", Usage: "take the files back by N turns, and tell the model",
			Description: tool.Examples("A file that you have changed since is left alone, and named.", `agent undo`, `agent undo 3`),
			Flags:       []cli.Flag{sessionFlag()}, Action: undo,
		}, {
			Name: "redo", Usage: "take the last undo back",
			Description: tool.Examples("The files are as the turn left them, and the model is told.", `agent undo; agent redo`),
			Flags:       []cli.Flag{sessionFlag()}, Action: redo,
		}},
	})
}

func run(ctx context.Context, cmd *cli.Command) error {
	options, err := readOptions(cmd)
	switch {
	case err != nil:
		return inEvents(cmd, err)
	case cmd.Bool("show-prompt"):
		return showPrompt(ctx, cmd, options)
	case cmd.Bool("rpc"):
		open, err := current.Session(cmd)
		if err != nil {
			return err
		}
		if term.InAgent() || cmd.IsSet("message") || cmd.Args().Present() {
			return tool.Usagef(cmd, "--rpc takes its messages as prompt requests, and does not work in an agent's shell")
		}
		return server.Serve(ctx, options, open)
	case !cmd.IsSet("message") && !cmd.Bool("events") && !cmd.Bool("json") && term.Watched(os.Stdin) && term.Watched(os.Stdout):
		return interact(cmd)
	}
	return headless(ctx, cmd, options)
}
