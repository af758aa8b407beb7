// Package prompts embeds every prompt, so that a change of wording is a readable diff.
package prompts

import (
	_ "embed" // for go:embed
	"strings"
)

// Agent is the start of the agent's system prompt. It has {{system}} and {{folder}} to fill in.
//
//go:embed agent.md
var Agent string

// ShellTool describes the agent's one tool, as JSON.
//
//go:embed shell-tool.json
var ShellTool []byte

// TextTools teaches tool calls to a model whose API has none. The tools replace {{tools}}.
//
//go:embed text-tools.md
var TextTools string

//go:embed notices.md
var notices string

// Notice returns what kumi says to a model on one occasion: the line under that heading in notices.md.
func Notice(occasion string) string {
	_, below, found := strings.Cut(notices, "# "+occasion+"\n")
	if !found {
		panic("notices.md lacks " + occasion)
	}
	notice, _, _ := strings.Cut(below, "\n")
	return notice
}
