// Sandbox runs a command that can harm nothing outside its workspace.
package main

import (
	"runtime/debug"

	"github.com/urfave/cli/v3"

	"kumi/lib/confine"
	"kumi/lib/tool"
)

func main() {
	actAsFirstProcess()
	debug.SetGCPercent(400) // a large repository's index would otherwise set off a collection at each start
	tool.Main(&cli.Command{
		Name:      "sandbox",
		Usage:     "run a command that writes only here, reads no credentials and has no network",
		ArgsUsage: "[COMMAND…]",
		Description: tool.Examples("The command sees the system, its toolchains and the working directory. The options open more.\nIt exits with the command's status.",
			`sandbox -- make test`, `sandbox --allow-host registries -- npm install`, `sandbox --read .env --allow-port 5432 -- npm run dev`, `sandbox --explain`),
		Flags: append(confine.Flags(),
			&cli.StringFlag{Name: "workspace", Usage: "let the command write in `DIR`, in place of the working directory", Validator: tool.NotEmpty},
			&cli.BoolFlag{Name: "read-only", Usage: "let the command read the workspace, and not write it"},
			&cli.StringSliceFlag{Name: "socket", Usage: "let the command reach the Unix socket at `PATH`"},
			&cli.StringSliceFlag{Name: "pass-env", Usage: "keep the variable `NAME`, though it looks like a secret"},
			&cli.IntFlag{Name: "ask-fd", Usage: "ask about each new host on descriptor `N`, a socket", HideDefault: true},
			&cli.BoolFlag{Name: "explain", Usage: "say what would be in force, and run no command"},
		),
		StopOnNthArg: new(1),
		Action:       run,
	})
}
