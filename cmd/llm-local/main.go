// Command llm-local is llm's driver for models that run on this machine.
package main

import (
	"github.com/urfave/cli/v3"

	"kumi/cmd/llm-local/internal/keeper"
	"kumi/lib/tool"
)

func main() {
	tool.Main(&cli.Command{
		Name:  "llm-local",
		Usage: "run models on this machine, with no account",
		Description: tool.Examples(
			"llm starts this with no command for models named local/MODEL. It downloads the weights once, and\n"+
				"starts a llama-server that calls share and that stops when idle.\n"+
				"A MODEL is a name from `llm-local list`, OWNER/REPO[:QUANT] on Hugging Face, or a .gguf file.",
			`llm-local setup && llm -m local/default "what is a pty?"`,
			`llm -m local/unsloth/Qwen3-1.7B-GGUF:Q8_0 "what is a pty?"`,
			`llm --embed -m local/minilm < lines.txt`,
			`llm -m local/./tuned.gguf "what is a pty?"`,
		),
		Action: serve,
		Commands: []*cli.Command{
			{
				Name:  "setup",
				Usage: "install llama-server, with micromamba or Homebrew",
				Description: tool.Examples("A program that is already there is left alone. Prints where each one is.",
					"llm-local setup", "llm-local setup --importer"),
				Flags:  []cli.Flag{&cli.BoolFlag{Name: "importer", Usage: "also install Ollama, which converts safetensors to GGUF"}},
				Action: setup,
			},
			{
				Name:      "pull",
				Usage:     "download a model ahead of its first use",
				ArgsUsage: "MODEL",
				Description: tool.Examples("A download that was interrupted resumes. Prints the path of the weights.",
					"llm-local pull default", "llm-local pull unsloth/Qwen3-1.7B-GGUF:Q8_0"),
				Action: pull,
			},
			{
				Name:  "list",
				Usage: "list the models, and which are downloaded or running",
				Description: tool.Examples("Each line has a model, its state and its size.",
					"llm-local list"),
				Action: list,
			},
			{
				Name:  "stop",
				Usage: "stop every running model, and free its memory",
				Description: tool.Examples("The next call starts the model again.",
					"llm-local stop"),
				Action: stop,
			},
			{Name: keeper.Command, Hidden: true, ArgsUsage: "NAME PROGRAM", Action: keep},
		},
	})
}
