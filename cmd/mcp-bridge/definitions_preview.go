package main

import (
	"context"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"kumi/cmd/mcp-bridge/internal/servers"
	"kumi/lib/tool"
)

// previewCommand is for kumi trust, which hands over the very bytes that it would trust.
func previewCommand() *cli.Command {
	return &cli.Command{
		Name: "preview", ArgsUsage: "FILE", Usage: "with --json, say what FILE would do if it held stdin", Hidden: true,
		Flags: []cli.Flag{&cli.BoolFlag{Name: "show-values", Usage: "hide nothing"}},
		Action: func(ctx context.Context, cmd *cli.Command) error {
			content, err := io.ReadAll(os.Stdin)
			if err != nil {
				return err
			}
			file, err := servers.Parse(cmd.Args().First(), content)
			if err != nil {
				return err
			}
			path, err := servers.UserFile()
			if err != nil {
				return err
			}
			users, err := servers.Read(path)
			if err == nil {
				tool.SetData(ctx, "servers", file.Preview(users, cmd.Bool("show-values")))
			}
			return err
		},
	}
}
