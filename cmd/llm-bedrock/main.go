// Command llm-bedrock is llm's driver for Amazon Bedrock's Converse API.
package main

import (
	"github.com/urfave/cli/v3"

	"kumi/cmd/llm-bedrock/internal/bedrock"
	"kumi/lib/driver"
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
		Action: driver.Serve(bedrock.New()),
	})
}
