// Command llm-ollama is llm's driver for Ollama's native API.
package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm-ollama/internal/ollama"
	"kumi/lib/rpc"
	"kumi/lib/tool"
)

func main() {
	tool.Main(&cli.Command{
		Name:  "llm-ollama",
		Usage: "llm's driver for Ollama",
		Description: tool.Examples(
			"llm starts this for models named ollama/NAME, and sends it requests as JSON Lines.\n"+
				"No prompt is truncated: the context doubles until it fits.",
			`llm -m ollama/qwen3 "what is a pty?"`,
			`llm -m ollama/qwen3 --reasoning off -o num_ctx=32768 "summarise this" < report.txt`,
		),
		Action: serve,
	})
}

func serve(ctx context.Context, _ *cli.Command) error {
	var driver ollama.Driver
	return tool.Serve(ctx, rpc.Server{
		Handlers: map[string]rpc.Handler{
			"init":     rpc.Handle(driver.Init),
			"generate": rpc.Handle(driver.Generate),
			"embed":    rpc.Handle(driver.Embed),
			"models":   rpc.Handle(driver.Models),
		},
		InOrder: []string{"init"},
	})
}
