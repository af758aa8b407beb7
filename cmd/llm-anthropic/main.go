// Command llm-anthropic is llm's driver for Anthropic's Messages API.
package main

import (
	"github.com/urfave/cli/v3"

	"kumi/cmd/llm-anthropic/internal/anthropic"
	"kumi/lib/driver"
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
		Action: driver.Serve(anthropic.New()),
	})
}
