// Command llm-bedrock is llm's driver for Amazon Bedrock's Converse API.
package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm-bedrock/internal/bedrock"
	"kumi/lib/rpc"
	"kumi/lib/tool"
)

func main() {
	tool.Main(&cli.Command{
		Name:  "llm-bedrock",
		Usage: "llm's driver for Amazon Bedrock",
		Description: tool.Examples(
			"llm starts this for models named bedrock/ID, and sends it requests as JSON Lines.\n"+
				"It uses a Bedrock API key, or else the credentials that the aws command would.",
			`AWS_REGION=us-east-1 llm -m bedrock/us.amazon.nova-pro-v1:0 "what is a pty?"`,
			`AWS_PROFILE=work llm -m bedrock/global.anthropic.claude-sonnet-4-6 --reasoning high "find the race" < server.go`,
		),
		Action: serve,
	})
}

func serve(ctx context.Context, _ *cli.Command) error {
	driver := bedrock.New()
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
