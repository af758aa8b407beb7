// Package delegated declares the commands of mcp-bridge that mcp-keeper carries out.
//
// They need the SDK and net/http, whose start-up would add a sixth to every call.
package delegated

import (
	"context"
	"fmt"
	"os"
	"syscall"

	"github.com/urfave/cli/v3"

	"kumi/cmd/mcp-bridge/internal/keeper"
	"kumi/lib/exit"
	"kumi/lib/sibling"
	"kumi/lib/tool"
)

// Name is the one under which mcp-keeper is then run.
const Name = "mcp-bridge"

// Hand becomes mcp-keeper, with the same arguments.
func Hand(context.Context, *cli.Command) error {
	path, err := sibling.Path(keeper.Program)
	if err != nil {
		return err
	}
	return exit.Errorf(exit.Missing, "cannot start %s: %w", path, syscall.Exec(path, append([]string{Name}, os.Args[1:]...), os.Environ()))
}

// LoginSeconds is how long a person has to log in.
const LoginSeconds = 600

// Logins returns login and logout.
func Logins(logIn, logOut cli.ActionFunc) []*cli.Command {
	return []*cli.Command{{
		Name: "login", ArgsUsage: "SERVER", Usage: "log in to a remote server, in a browser",
		Description: tool.Examples("The tokens go to the key store, and are renewed as needed.",
			`mcp-bridge login issues`, `mcp-bridge login --no-browser issues`, `mcp-bridge login issues --scope issues:write`),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "no-browser", Usage: "open no browser, and take the address that yours ends at from the terminal or stdin"},
			&cli.StringSliceFlag{Name: "scope", Usage: "ask for `SCOPE` too, now and until you log out"},
			&cli.StringFlag{Name: "store", Usage: "keep the login in `STORE`: keyring or file"},
			tool.TimeoutFlag(fmt.Sprintf("give up after `SECONDS` (default %d)", LoginSeconds)),
		},
		Action: logIn,
	}, {
		Name: "logout", ArgsUsage: "SERVER", Usage: "forget the login to a server, and have it revoked",
		Description: tool.Examples("Exits 1 if the server offers to revoke it, but did not.", `mcp-bridge logout issues`, `mcp-bridge logout --all issues`),
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "all", Usage: "also those made under this name for other addresses"}},
		Action:      logOut,
	}}
}

// Serve returns that command.
func Serve(serveTools cli.ActionFunc) *cli.Command {
	return &cli.Command{
		Name: "serve", Usage: "offer kumi's commands as MCP tools",
		Description: tool.Examples("By default it offers, on stdin and stdout, what only reads or generates. * stands for just those;\n"+
			"a program that changes something or reads your conversations must be named.",
			`mcp-bridge serve --workspace ~/src/shop`, `mcp-bridge serve --tools '*,apply,shell' --list`,
			`mcp-bridge serve --http 8765`, `mcp-bridge serve --show-token`),
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "tools", Usage: "offer what matches `PATTERN`: programs, tools and TOOL:FLAG, with commas between them"},
			&cli.StringFlag{Name: "workspace", Usage: "run the tools in `DIR`, and let them name only files in it", Validator: tool.NotEmpty},
			&cli.StringFlag{Name: "http", Usage: "serve on loopback at `[HOST:]PORT`, to clients that have the token"},
			&cli.BoolFlag{Name: "list", Usage: "print the tools, and serve nothing"},
			&cli.BoolFlag{Name: "show-token", Usage: "print the token for --http, and serve nothing"},
		},
		Action: serveTools,
	}
}
