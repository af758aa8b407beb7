// Command llm-google is llm's driver for the Gemini API and for Vertex.
package main

import (
	"github.com/urfave/cli/v3"

	"kumi/cmd/llm-google/internal/gemini"
	"kumi/lib/driver"
	"kumi/lib/tool"
)

func main() {
	tool.Main(&cli.Command{
		Name:  "llm-google",
		Usage: "llm's driver for the Gemini API and Vertex",
		Description: tool.Examples(
			"llm starts this for models named google/NAME and vertex/NAME, and sends it requests as JSON Lines.\n"+
				"google needs GOOGLE_API_KEY, and vertex Google Cloud's application default credentials.",
			`llm -m google/gemini-flash-latest "what is a pty?"`,
			`GOOGLE_CLOUD_PROJECT=acme llm -m vertex/gemini-2.5-pro -o top_k=20 "summarise this" < report.txt`,
		),
		Action: driver.Serve(gemini.New()),
	})
}
