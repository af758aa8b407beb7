package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func envCommand() *cli.Command {
	return &cli.Command{
		Name:        "env",
		Usage:       "print a shell line that puts kumi's programs first on PATH",
		Description: tool.Examples("For sh, bash and zsh.", `eval "$(kumi env)"`),
		Action:      printEnv,
	}
}

func printEnv(_ context.Context, cmd *cli.Command) error {
	dir, err := sibling.Dir()
	if err == nil {
		_, err = fmt.Fprintf(cmd.Writer, "export PATH=%s:\"$PATH\"\n", term.ShellWord(dir))
	}
	return err
}
