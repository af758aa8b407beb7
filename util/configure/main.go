// Command configure sets kumi up on a terminal.
//
// It keeps nothing itself: each change is a call of the program that owns the
// setting, so whatever it does, a script can do too.
package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"kumi/lib/draw"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/util/configure/internal/flow"
	"kumi/util/configure/internal/screen"
)

func main() {
	tool.Main(&cli.Command{
		Name:  "configure",
		Usage: "set up a model, keys, the agent, MCP servers and skills",
		Description: tool.Examples(
			"With no model set, it leads from a provider to a first answer. Otherwise it opens on a menu.\nEach change is saved at once. Esc goes back, and Ctrl-C leaves.",
			`kumi configure`,
		),
		Action: run,
	})
}

func run(ctx context.Context, cmd *cli.Command) error {
	if !term.Watched(os.Stdin) || !draw.Possible(os.Stdout) || cmd.Bool("json") {
		return exit.Errorf(exit.Usage, "this needs a terminal; with none, use kumi key set PROVIDER, kumi llm --list-models, "+
			"kumi config set model PROVIDER/MODEL, kumi mcp-bridge add and kumi skills install")
	}
	farewell, err := flow.Run(ctx)
	if errors.Is(err, screen.ErrQuit) {
		return exit.Quietly(exit.Interrupted)
	}
	if err == nil {
		_, err = io.WriteString(cmd.Writer, farewell)
	}
	return err
}
