// Mcp-bridge makes every MCP server a shell command, and kumi an MCP server.
package main

import (
	"context"
	"runtime"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/cmd/mcp-bridge/internal/delegated"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func main() {
	tool.Suggests(suggesters())
	runtime.GOMAXPROCS(1) // waking a second thread costs a tenth of a call
	tool.Main(&cli.Command{
		Name: "mcp-bridge", Usage: "use MCP servers from the shell, and serve kumi's commands as MCP tools",
		Description: tool.Examples("Servers are defined in mcp.json, and stay up between calls.",
			`mcp-bridge add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes`,
			`mcp-bridge tools files`, `mcp-bridge describe files read_text_file`, `mcp-bridge call files read_text_file path=todo.md`),
		Flags: []cli.Flag{tool.RPCFlag()},
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if !cmd.Bool("rpc") {
				return tool.NoCommand(cmd)
			}
			if err := usersOwn(); err != nil {
				return err
			}
			return serveRPC(ctx)
		},
		Commands: slices.Concat(clientCommands(), forUser(slices.Concat(definitionCommands(), delegated.Logins(delegated.Hand, delegated.Hand), keeperCommands())),
			[]*cli.Command{delegated.Serve(serveTools)}),
	})
}

func serveTools(ctx context.Context, cmd *cli.Command) error {
	if err := usersOwn(); err != nil && (cmd.Bool("show-token") || cmd.IsSet("http")) {
		return err
	}
	return delegated.Hand(ctx, cmd)
}

// forUser keeps commands from the agent's shell, where they would pass by the agent's judgement.
func forUser(commands []*cli.Command) []*cli.Command {
	for _, command := range commands {
		action := command.Action
		command.Action = func(ctx context.Context, cmd *cli.Command) error {
			if err := usersOwn(); err != nil {
				return err
			}
			return action(ctx, cmd)
		}
	}
	return commands
}

func usersOwn() error {
	if term.InAgent() {
		return exit.Errorf(exit.Usage, "this command is not for the agent's shell; ask the user to run it")
	}
	return nil
}
