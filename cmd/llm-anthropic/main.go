// Command llm-anthropic is llm's driver for Anthropic's Messages API.
package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm-anthropic/internal/anthropic"
	"kumi/lib/rpc"
	"kumi/lib/tool"
)

func main() {
	tool.Main(&cli.Command{
		Name:  "llm-anthropic",
		Usage: "llm's driver for Anthropic",
		Description: tool.Examples(
			"llm starts this for models named anthropic/NAME, and sends it requests as JSON Lines.",
			`llm -m anthropic/claude-sonnet-4-5 "what is a pty?"`,
			`llm -m anthropic/claude-opus-4-7 --reasoning high "find the race" < server.go`,
		),
		Action: serve,
	})
}

func serve(ctx context.Context, _ *cli.Command) error {
	driver := anthropic.New()
	return tool.Serve(ctx, rpc.Server{
		Handlers: map[string]rpc.Handler{
			"init":     rpc.Handle(driver.Init),
			"generate": rpc.Handle(driver.Generate),
			"count":    rpc.Handle(driver.Count),
			"models":   rpc.Handle(driver.Models),
			"embed":    rpc.Handle(driver.Embed),
		},
		InOrder: []string{"init"},
	})
}
