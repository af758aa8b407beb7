package main

import (
	"context"
	"os"
	"syscall"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/suite"
	"kumi/lib/exit"
	"kumi/lib/sibling"
	"kumi/lib/tool"
)

// become replaces this process with the sibling or plugin that args name. It returns nil if there is none.
func become(args []string) error {
	name := args[0]
	if !suite.IsName(name) {
		return nil
	}
	path, err := sibling.Path(name)
	if err != nil {
		var found bool
		if path, found = suite.Plugin(name); !found {
			return nil
		}
		name = suite.PluginPrefix + name
	}
	err = syscall.Exec(path, append([]string{name}, args[1:]...), os.Environ())
	return exit.Errorf(exit.Missing, "cannot run %s: %w; mend or remove it", path, err)
}

func runProgram(ctx context.Context, cmd *cli.Command) error {
	if !cmd.Args().Present() {
		return listPrograms(ctx, cmd)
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
