// Command kumi runs the suite's programs by name, and keeps their settings and keys.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func main() {
	root := &cli.Command{
		Name:  "kumi",
		Usage: "language models in the Unix shell",
		Description: tool.Examples(
			"kumi NAME [ARG…] runs kumi's own llm, chat, shell, agent or driver, whatever is on PATH.",
			`kumi llm "what is a pty?"`,
			`kumi key set openrouter`,
			`kumi config set model openrouter/openrouter/auto`,
			`eval "$(kumi env)"`,
		),
		Action:       noSuchProgram,
		ArgsUsage:    "[NAME] [ARG…]",
		StopOnNthArg: new(1),
		Commands: []*cli.Command{configCommand(), keyCommand(), trustCommand(), {
			Name:        "env",
			Usage:       "print a shell line that puts kumi's programs first on PATH",
			Description: tool.Examples("For sh, bash and zsh.", `eval "$(kumi env)"`),
			Action:      printEnv,
		}},
	}
	if len(os.Args) > 1 && root.Command(os.Args[1]) == nil {
		becomeSibling(os.Args[1:])
	}
	tool.Main(root)
}

// becomeSibling replaces this process with the program that args name, if there is one.
func becomeSibling(args []string) {
	if path, err := sibling.Path(args[0]); err == nil && !strings.Contains(args[0], "/") {
		err = syscall.Exec(path, args, os.Environ())
		term.Warn("cannot run %s: %v", path, err)
	}
}

func printEnv(_ context.Context, cmd *cli.Command) error {
	dir, err := sibling.Dir()
	if err == nil {
		_, err = fmt.Fprintf(cmd.Writer, "export PATH=%s:\"$PATH\"\n", term.ShellWord(dir))
	}
	return err
}

func noSuchProgram(_ context.Context, cmd *cli.Command) error {
	dir, err := sibling.Dir()
	if err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir)
	var programs []string
	for _, entry := range entries {
		if _, err := sibling.Path(entry.Name()); err == nil && entry.Name() != cmd.Name {
			programs = append(programs, entry.Name())
		}
	}
	return fmt.Errorf("%w, %s", tool.NoCommand(cmd), strings.Join(programs, ", "))
}
