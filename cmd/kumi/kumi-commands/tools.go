package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"kumi/lib/described"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func toolsCommand() *cli.Command {
	return &cli.Command{
		Name: "tools", ArgsUsage: "[PATTERN…]", Usage: "list every command as a tool for kumi call",
		Description: tool.Examples("Prints each tool's name and purpose. With --json, data.tools has the schema of its arguments.\n"+
			"A PATTERN is a program or a tool, with * for any characters.",
			`kumi tools`, `kumi tools wiki 'chat_s*'`, `kumi tools --json llm | jq '.data.tools[0].inputSchema'`),
		Action: listTools,
	}
}

// listedTool has the members of MCP's tools/list, and the words that run it.
type listedTool struct {
	Name        string                `json:"name"`
	Description string                `json:"description"`
	InputSchema described.InputSchema `json:"inputSchema"`
	Command     []string              `json:"command"`
}

func listTools(ctx context.Context, cmd *cli.Command) error {
	tools, err := toolsOf(ctx, func(string) bool { return true })
	if err != nil {
		return err
	}
	if tools, err = matching(tools, cmd.Args().Slice()); err != nil {
		return err
	}
	var rows strings.Builder
	var listed []listedTool
	for _, t := range tools {
		fmt.Fprintf(&rows, "%s\t%s\n", t.Name, t.Description)
		if cmd.Bool("json") {
			listed = append(listed, listedTool{t.Name, t.Help(), t.InputSchema(nil), t.Command})
		}
	}
	tool.SetData(ctx, "tools", listed)
	if !term.Watched(os.Stdout) || cmd.Bool("json") {
		_, err = fmt.Fprint(cmd.Writer, rows.String())
		return err
	}
	columns := tabwriter.NewWriter(cmd.Writer, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprint(columns, rows.String())
	return columns.Flush()
}

const (
	endless = "runs until it is stopped"
	helper  = "is there for kumi's other programs"
)

// withoutEnvelope says, by a tool's name, why a command is none: it never gets to one result.
var withoutEnvelope = map[string]string{
	"web": endless, "acp": endless, "channel_listener_run": endless, "mcp_bridge_listen": endless, "mcp_bridge_serve": endless,
	"configure": "needs a terminal", "agent_ui": helper, "mcp_keeper": helper, "doc_pdf": helper, "hands_onnx_run": helper,
	"llm_anthropic": helper, "llm_bedrock": helper, "llm_google": helper, "llm_ollama": helper,
}

func refuseNonTool(given string) error {
	if why := withoutEnvelope[described.Underscored(given)]; why != "" {
		return exit.Errorf(exit.Usage, "%s %s, so it is no tool; kumi tools lists those that are", given, why)
	}
	return nil
}

func toolsOf(ctx context.Context, wanted func(program string) bool) (tools []*described.Tool, err error) {
	programs, err := described.Chosen(ctx, wanted)
	for _, program := range programs {
		tools = append(tools, wholeTools(program)...)
	}
	return slices.DeleteFunc(tools, func(t *described.Tool) bool { return withoutEnvelope[t.Name] != "" }), err
}

func matching(tools []*described.Tool, patterns []string) ([]*described.Tool, error) {
	for _, pattern := range patterns {
		if err := refuseNonTool(pattern); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(tools, func(t *described.Tool) bool { return t.Matches(described.Underscored(pattern)) }) {
			return nil, exit.Errorf(exit.Usage, "no tool matches %.60q; kumi tools lists them all", pattern)
		}
	}
	return slices.DeleteFunc(tools, func(t *described.Tool) bool {
		return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool { return t.Matches(described.Underscored(pattern)) })
	}), nil
}
