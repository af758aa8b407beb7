// Command checkpoint saves the state of a workspace, and takes changes to it back.
package main

import (
	"runtime/debug"

	"github.com/urfave/cli/v3"

	"kumi/lib/tool"
)

func main() {
	debug.SetGCPercent(400) // nearly all that a scan allocates is needed to its end
	// A kill at any moment loses nothing, so there is nothing to clean up.
	tool.Filter(&cli.Command{
		Name:  "checkpoint",
		Usage: "save the state of a workspace, and take changes back",
		Description: tool.Examples(
			"It covers every file outside ignored folders, up to 10 MB each, and git's HEAD, refs, index and objects.",
			`id=$(checkpoint save --label "before the codemod")`,
			`checkpoint diff "$id"`,
			`checkpoint restore "$id"`,
		),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "workspace", Usage: "work on `DIR`, in place of the enclosing repository or the working directory", Validator: tool.NotEmpty},
		},
		Commands: []*cli.Command{
			{
				Name: "save", Usage: "save the state now, and print its ID", Action: save,
				Flags: []cli.Flag{
					&cli.StringFlag{Name: "label", Usage: "say with `TEXT` what is about to happen"},
					&cli.StringSliceFlag{Name: "include", Usage: "cover `PATH` even in an ignored folder"},
					&cli.StringFlag{Name: "end", Usage: "save it as the end of what began at `ID`, so that later changes are left alone"},
					&cli.BoolFlag{Name: "wait", Usage: "save once stdin has ended, as it does when the writer is killed"},
				},
			},
			{Name: "list", Usage: "list the checkpoints, newest first", Action: list, Metadata: tool.Offer{Effect: tool.Reads, Private: true}.Metadata()},
			{
				Name: "diff", Usage: "print what changed from each ID, or the newest, to its end or to now", ArgsUsage: "[ID…]", Action: diff,
				Metadata: tool.Offer{Effect: tool.Reads, Private: true, Takes: "id"}.Metadata(),
				Flags:    []cli.Flag{&cli.BoolFlag{Name: "color", Usage: "colour it, as on a terminal; --color=false does not"}},
			},
			{Name: "restore", Usage: "take back what changed from each ID to its end or to now", ArgsUsage: "ID…", Action: restoreSpans},
			{Name: "prune", Usage: "remove old checkpoints of all workspaces now; save sees to it too", Action: prune},
		},
	})
}
