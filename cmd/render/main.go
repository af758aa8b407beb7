// Command render draws Markdown on a terminal, as it arrives.
package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"kumi/cmd/render/internal/screen"
	"kumi/lib/draw"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func main() {
	tool.Main(&cli.Command{
		Name:      "render",
		Usage:     "draw Markdown on a terminal, as it arrives",
		ArgsUsage: "[FILE…]",
		Description: tool.Examples(
			"With no FILE, or with -, it reads stdin.\nInto a pipe or a file the text goes unchanged, unless --width or --color is given.",
			`render README.md`,
			`llm "compare tar and zip" | tee answer.md | render`,
			`render --color notes.md | less -R`,
		),
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "width", Aliases: []string{"w"}, Usage: "lay out for `N` columns, in a pipe too", Validator: checkWidth},
			&cli.BoolFlag{Name: "color", Usage: "draw in colour, in a pipe too"},
			tool.RPCFlag(),
		},
		Action: run,
	})
}

func checkWidth(width int) error {
	if width < 10 || width > 10_000 {
		return errors.New("it must be from 10 to 10000")
	}
	return nil
}

func run(ctx context.Context, cmd *cli.Command) error {
	if cmd.Bool("rpc") {
		return serve(ctx, cmd)
	}
	names := cmd.Args().Slice()
	if len(names) == 0 {
		if term.Is(os.Stdin) {
			return tool.Usagef(cmd, "there is nothing to draw: give a FILE, or pipe text in")
		}
		names = []string{"-"}
	}
	to := choose(cmd)
	for i, name := range names {
		if i > 0 && to != nil {
			_, _ = io.WriteString(cmd.Writer, "\n") // the screen reports a failure to write
		}
		if err := show(ctx, name, to, cmd.Writer); err != nil {
			return err
		}
	}
	return nil
}

func options(cmd *cli.Command, file *os.File) screen.Options {
	return screen.Options{Width: cmd.Int("width"), Colour: cmd.Bool("color") || term.Colours(file)}
}

// choose returns nil if the text is to be left as it is.
func choose(cmd *cli.Command) *screen.Screen {
	out, wanted := cmd.Writer, options(cmd, os.Stdout)
	switch {
	case draw.Wanted(cmd):
		return screen.Live(os.Stdout, wanted)
	case wanted.Width == 0 && !cmd.Bool("color"):
		return nil
	case out == term.Stdout && term.Is(os.Stdout):
		out = os.Stdout // which does not spell out the colours
	}
	// In front of a pager, stderr is still the terminal.
	return screen.Plain(out, screen.Options{Width: cmp.Or(wanted.Width, draw.SizeOf(os.Stderr).Columns), Colour: cmd.Bool("color")})
}
