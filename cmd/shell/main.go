// Shell keeps a bash that lasts from one command to the next.
package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"kumi/cmd/shell/internal/coprocess"
	"kumi/cmd/shell/internal/scratch"
	"kumi/lib/tool"
)

func main() {
	tool.Main(&cli.Command{
		Name:  "shell",
		Usage: "run commands in a bash that keeps its directory, variables and jobs",
		Flags: []cli.Flag{tool.RPCFlag()},
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if !cmd.Bool("rpc") {
				return tool.NoCommand(cmd)
			}
			return coprocess.Guard(ctx)
		},
		Commands: []*cli.Command{{
			Name: coprocess.WorkerCommand, ArgsUsage: "DIR", Hidden: true,
			Action: func(ctx context.Context, cmd *cli.Command) error {
				return coprocess.Work(ctx, scratch.Dir(cmd.Args().First()))
			},
		}},
	})
}
