// Package settings reads and changes the settings through the programs that own them.
package settings

import (
	"context"
	"slices"
	"strings"

	"kumi/cmd/web/internal/programs"
	"kumi/lib/exit"
	"kumi/lib/wire"
	"kumi/prompts"
)

// command is one that a page may have run. The page gives only its arguments and its stdin, and no option.
type command struct {
	line string
	// changes is set if an agent that is alive would not know of it.
	changes bool
}

var commands = map[string]command{
	"config.list":    {line: "kumi config list"},
	"config.set":     {"kumi config set", true},
	"config.unset":   {"kumi config unset", true},
	"key.list":       {line: "kumi key list"},
	"key.set":        {"kumi key set", true},
	"key.rm":         {"kumi key rm", true},
	"models":         {line: "llm --list-models"},
	"local.setup":    {line: "llm-local setup"},
	"local.pull":     {line: "llm-local pull"},
	"mcp.list":       {line: "mcp-bridge definitions"},
	"mcp.tools":      {line: "mcp-bridge tools"},
	"mcp.add":        {"mcp-bridge add --stdin", true},
	"mcp.edit":       {"mcp-bridge edit --stdin", true},
	"mcp.remove":     {"mcp-bridge remove", true},
	"skills.list":    {line: "skills list"},
	"skills.search":  {line: "skills search"},
	"skills.install": {"skills install", true},
	"skills.update":  {"skills update", true},
	"skills.remove":  {"skills remove", true},
	"queue.list":     {line: "channel-listener status --all"},
	"queue.submit":   {line: "channel-listener submit"},
	"queue.retry":    {line: "channel-listener retry"},
	"queue.cancel":   {line: "channel-listener cancel"},
}

// Request is what a page gives a command. A secret goes in Stdin, where ps does not show it.
type Request struct {
	Args  []string `json:"args"`
	Stdin string   `json:"stdin"`
}

// Outcome has a command's data also if it failed, since a part may be of use.
type Outcome struct {
	Data     wire.JSON `json:"data,omitzero"`
	Error    string    `json:"error,omitzero"`
	Warnings []string  `json:"warnings"`
	// Changed is set if a setting may have.
	Changed bool `json:"-"`
}

// Run runs the command of that name in dir.
func Run(ctx context.Context, dir, name string, request Request) (outcome Outcome, _ error) {
	known, found := commands[name]
	if !found {
		return outcome, exit.Errorf(exit.Usage, "there is no command %.40q", name)
	}
	words := strings.Fields(known.line)
	if len(request.Args) > 0 {
		words = slices.Concat(words, []string{"--"}, request.Args)
	}
	call := programs.In(dir, programs.Lines(func(line string) { outcome.Warnings = append(outcome.Warnings, line) }))
	if request.Stdin != "" {
		call.Stdin = strings.NewReader(request.Stdin)
	}
	if err := call.Ask(ctx, &outcome.Data, words[0], words[1:]...); err != nil {
		outcome.Error, outcome.Warnings = err.Error(), nil
	}
	outcome.Changed = known.changes
	return outcome, nil
}

// Test returns a model's answer to a short question.
func Test(ctx context.Context, dir, model string) (answer wire.Text, _ error) {
	err := programs.In(dir, nil).Ask(ctx, &answer, "llm", "--model="+model, "--no-stdin", "--", prompts.Notice("test-call"))
	return answer, err
}
