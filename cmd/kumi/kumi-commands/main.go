// Command kumi-commands is all of kumi but the running of a sibling, which has to be quick. It goes by kumi's name.
package main

import (
	"os"

	"github.com/urfave/cli/v3"

	"kumi/lib/tool"
)

func main() {
	tool.Suggests(suggesters())
	root := &cli.Command{
		Name:  "kumi",
		Usage: "language models in the Unix shell",
		Description: tool.Examples(
			"kumi alone lists the tools. kumi NAME [ARG…] runs kumi's own NAME, whatever has that name on PATH,\nor else a kumi-NAME on PATH.",
			`kumi llm "what is a pty?"`,
			`kumi key set openrouter`,
			`kumi config set model openrouter/openrouter/auto`,
			`eval "$(kumi env)"`,
		),
		Action:       runProgram,
		ArgsUsage:    "[NAME] [ARG…]",
		StopOnNthArg: new(1),
		Commands: []*cli.Command{
			configCommand(),
			keyCommand(),
			trustCommand(),
			doctorCommand(),
			usageCommand(),
			envCommand(),
			toolsCommand(),
			callCommand(),
			completionCommand(),
			completeCommand(),
			manCommand(),
		},
	}
	if len(os.Args) > 2 && os.Args[1] == "help" && root.Command(os.Args[2]) == nil {
		_ = become(append(os.Args[2:], "--help")) // else the root says that there is no such topic
	}
	if len(os.Args) > 1 && os.Args[1] != "help" && root.Command(os.Args[1]) == nil {
		// Before any parsing, since the options are the program's. The root's action reports a failure.
		_ = become(os.Args[1:])
	}
	tool.Main(root)
}
