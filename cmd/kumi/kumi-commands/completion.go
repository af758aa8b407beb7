package main

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/complete"
	"kumi/lib/config"
	"kumi/lib/tool"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", ArgsUsage: "SHELL", Usage: "print the script that completes kumi's commands in a shell",
		Description: tool.Examples("SHELL is bash, zsh or fish. A Tab makes no request and starts no server.\n"+
			"Another program that is called llm or chat keeps its own completion.",
			`eval "$(kumi completion bash)"`, `eval "$(kumi completion zsh)"`, `kumi completion fish | source`),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			script, err := complete.Script(ctx, cmd.Args().First())
			if err == nil {
				_, err = io.WriteString(cmd.Writer, script)
			}
			return err
		},
	}
}

// completeCommand is what those scripts run.
func completeCommand() *cli.Command {
	return &cli.Command{
		Name: "__complete", ArgsUsage: "FORM [WORD…]", Hidden: true,
		Action: func(ctx context.Context, cmd *cli.Command) error {
			return complete.Answer(ctx, cmd.Writer, cmd.Args().First(), cmd.Args().Tail())
		},
	}
}

func suggesters() map[string]tool.Suggester {
	return map[string]tool.Suggester{"tool": suggestTools, "pattern": suggestTools, "provider": suggestProviders, "key": suggestSettings, "check": suggestChecks}
}

func suggestTools(string, []string) (suggestions []tool.Suggestion, err error) {
	tools, err := toolsOf(context.Background(), func(string) bool { return true })
	for _, t := range tools {
		suggestions = append(suggestions, tool.Suggestion{Value: t.Name, Note: t.Description})
	}
	return suggestions, err
}

func suggestProviders(string, []string) ([]tool.Suggestion, error) {
	settings, err := config.Load()
	if err != nil {
		return nil, err
	}
	names := settings.ProviderNames()
	for _, service := range settings.KeyedServices() {
		names = append(names, service.Name)
	}
	return tool.Suggestions(names...), nil
}

// suggestSettings ends a key where the user's own name for something comes, and adds those that are set.
func suggestSettings(string, []string) ([]tool.Suggestion, error) {
	var keys []string
	for _, setting := range config.Known {
		start, _, _ := strings.Cut(setting.Pattern, "*")
		keys = append(keys, start)
	}
	if settings, err := config.Load(); err == nil { // faulty ones are mended by config set
		for _, value := range settings.Values {
			keys = append(keys, value.Key.String())
		}
	}
	slices.Sort(keys)
	return tool.Suggestions(slices.Compact(keys)...), nil
}
