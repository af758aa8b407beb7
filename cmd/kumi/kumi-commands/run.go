package main

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/sibling"
	"kumi/lib/tool"
)

// pluginPrefix begins the name of a program on PATH that kumi runs as one of its own.
const pluginPrefix = "kumi-"

// become replaces this process with the sibling or plugin that args name. It returns nil if there is none.
func become(args []string) error {
	name := args[0]
	if name == "" || strings.HasPrefix(name, "-") || strings.Contains(name, "/") {
		return nil
	}
	path, err := sibling.Path(name)
	if err != nil {
		name = pluginPrefix + name
		if path, err = exec.LookPath(name); err != nil || name == sibling.KumiCommands {
			return nil
		}
	}
	err = syscall.Exec(path, append([]string{name}, args[1:]...), os.Environ())
	return exit.Errorf(exit.Missing, "cannot run %s: %w; mend or remove it", path, err)
}

func runProgram(_ context.Context, cmd *cli.Command) error {
	if !cmd.Args().Present() {
		return tool.NoCommand(cmd)
	}
	name := cmd.Args().First()
	if name != os.Args[1] {
		return tool.Usagef(cmd, "a program's options go after its name")
	}
	if err := become(os.Args[1:]); err != nil {
		return err
	}
	return exit.Errorf(exit.Usage, "unknown command %.60q; run kumi alone for the list", name)
}
