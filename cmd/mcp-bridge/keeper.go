package main

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/cmd/mcp-bridge/internal/broker"
	"kumi/cmd/mcp-bridge/internal/inbox"
	"kumi/cmd/mcp-bridge/internal/keeper"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func keeperCommands() []*cli.Command {
	return []*cli.Command{
		{Name: "stop", Usage: "end a server, or all of them and their keeper", ArgsUsage: "[SERVER]", Action: stopServers},
		{Name: "listen", Usage: "print the notifications of channel servers as JSON Lines", ArgsUsage: "[SERVER]", Action: listenToChannels},
		{Name: "ack", Usage: "remove notifications that have been dealt with", ArgsUsage: "ID…", Action: acknowledge},
		{Name: "notify", Usage: "send a notification; PARAMS is a JSON object, @FILE or -", ArgsUsage: "SERVER METHOD [PARAMS]", Action: notifyServer},
	}
}

func stopServers(ctx context.Context, cmd *cli.Command) error {
	name := cmd.Args().First()
	if cmd.Args().Present() && name == "" {
		return tool.Usagef(cmd, "SERVER is empty")
	}
	stopped, err := keeper.Stop(ctx, name)
	if tool.SetData(ctx, "stopped", stopped); err == nil && !stopped && name != "" {
		term.Warn("no server called %.60q is running", name)
	}
	return err
}

func acknowledge(_ context.Context, cmd *cli.Command) error {
	for _, id := range cmd.Args().Slice() {
		if err := inbox.Remove(id); err != nil {
			return err
		}
	}
	return nil
}

func notifyServer(ctx context.Context, cmd *cli.Command) error {
	params, err := notificationParams(ctx, cmd.Args().Get(2))
	if err != nil {
		return err
	}
	if cmd.NArg() > 2 && (!params.IsValid() || params.Kind() != '{') {
		return tool.Usagef(cmd, "PARAMS is not a JSON object")
	}
	direct, err := broker.OpenDirect()
	if err != nil {
		return err
	}
	defer direct.Close()
	_, err = direct.Do(ctx, wire.MCPNotify, wire.MCP{Server: cmd.Args().First(), Name: cmd.Args().Get(1), Arguments: params}, nil)
	return err
}

func notificationParams(ctx context.Context, given string) (wire.JSON, error) {
	var text string
	var err error
	switch given {
	case "":
		return nil, nil
	case "-":
		var piped strings.Builder
		if _, err = input.Piped(ctx, &piped, wire.MaxPrompt); err == nil {
			text, err = input.Decode("stdin", []byte(piped.String()))
		}
	default:
		text, err = input.Text(given)
	}
	return wire.JSON(text), err
}

func listenToChannels(ctx context.Context, cmd *cli.Command) error {
	if cmd.Bool("json") {
		return tool.Usagef(cmd, "listen prints JSON Lines and does not end, so it has no --json")
	}
	direct, err := broker.OpenDirect()
	if err != nil {
		return err
	}
	defer direct.Close()
	name, cause := cmd.Args().First(), "no server is a channel"
	if name != "" {
		cause = name + " is not a channel"
	}
	_, err = direct.Do(ctx, wire.MCPListen, wire.MCP{Server: name}, func(event rpc.Line) error {
		if event.Type == keeper.NoChannel {
			return exit.Errorf(exit.Config, "%s; define one that advertises hooman/channel or claude/channel, which may take an option such as --channels", cause)
		}
		return printChannelEvent(cmd.Writer, event)
	})
	return err
}

func printChannelEvent(out io.Writer, event rpc.Line) error {
	switch event.Type {
	case "notification":
		var got wire.MCPNotification
		if err := event.Decode(&got); err != nil {
			return err
		}
		return tool.PrintJSON(out, struct {
			ID       string    `json:"id"`
			Server   string    `json:"server"`
			Method   string    `json:"method"`
			Params   wire.JSON `json:"params,omitzero"`
			Received time.Time `json:"received"`
		}(got))
	case "channel":
		var state wire.MCPChannel
		if err := event.Decode(&state); err != nil {
			return err
		}
		if state.Listening {
			term.Warn("listening to %s", state.Server)
		} else if state.Error != "" {
			term.Warn("not listening to %s: %s", state.Server, state.Error)
		}
	}
	return nil
}
