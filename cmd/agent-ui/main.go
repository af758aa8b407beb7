// Command agent-ui is the agent's interface on a terminal.
//
// It is a program of its own so that its libraries cost agent -m nothing, and it
// does everything through agent --rpc, so that it has no rights of its own.
package main

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"kumi/cmd/agent-ui/internal/session"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func main() {
	tool.Main(&cli.Command{
		Name:      "agent-ui",
		Usage:     "work with the agent on a terminal",
		ArgsUsage: "[FLAG…]",
		Description: tool.Examples(
			"agent runs it when it is given a terminal and no --message. Each FLAG, after --, goes to agent --rpc.",
			`agent`,
			`agent-ui --message "why does the build fail?" -- --mode auto`,
		),
		Flags:  []cli.Flag{&cli.StringFlag{Name: "message", Usage: "start with `TEXT` as the first message"}},
		Action: run,
	})
}

func run(ctx context.Context, cmd *cli.Command) error {
	if !term.Watched(os.Stdin) || !term.Is(os.Stdout) || cmd.Bool("json") {
		return exit.Errorf(exit.Usage, "this needs a terminal; with none, use agent --message TEXT")
	}
	term.Program = "agent" // which is what the user ran
	return session.Run(ctx, cmd.Args().Slice(), cmd.String("message"))
}
