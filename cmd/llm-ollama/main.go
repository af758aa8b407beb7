// Command llm-ollama is llm's driver for Ollama's native API.
package main

import (
	"github.com/urfave/cli/v3"

	"kumi/cmd/llm-ollama/internal/ollama"
	"kumi/lib/driver"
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
		Action: driver.Serve(&ollama.Driver{}),
	})
}
