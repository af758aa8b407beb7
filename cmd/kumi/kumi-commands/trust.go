package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/settings"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func trustCommand() *cli.Command {
	return &cli.Command{
		Name:  "trust",
		Usage: "let this project's .kumi/ settings count",
		Description: tool.Examples("They can redirect keys and start programs, so read them first.\nThe trust lasts for as long as their content stays the same.",
			`cat .kumi/config.toml && kumi trust`),
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "revoke", Usage: "take the trust back"}},
		Action: trust,
	}
}

func trust(ctx context.Context, cmd *cli.Command) error {
	dir := config.FindProject()
	switch {
	case dir == "":
		return errors.New("there is no .kumi folder here or above; run this inside the project")
	case cmd.Bool("revoke"):
		return config.Distrust(dir)
	case term.InAgent():
		return exit.Errorf(exit.Usage, "an agent cannot trust a project; ask the user to run kumi trust")
	}
	project, err := config.ReadProject(dir)
	if err != nil {
		return exit.Errorf(exit.Config, "%w; mend or remove it", err)
	}
	values, err := project.Values()
	if err != nil {
		return err
	}
	if err := project.Trust(); err != nil {
		return err
	}
	var report strings.Builder
	fmt.Fprintf(&report, "trusted %s: %s\n", dir, strings.Join(project.Names(), ", "))
	for _, value := range values {
		fmt.Fprintf(&report, "  %s = %s\n", value.Key, settings.Literal(value.Shown()))
	}
	if project.Files[config.MCPFile] != nil {
		err = listServers(ctx, filepath.Join(dir, config.MCPFile), &report)
	}
	_, failed := io.WriteString(cmd.Writer, report.String())
	return cmp.Or(err, failed)
}

// listServers shows what a project's file would start or reach.
func listServers(ctx context.Context, file string, report io.Writer) error {
	path, err := sibling.Path("mcp-bridge")
	if err != nil {
		return err
	}
	var listed struct {
		Servers []wire.MCPServer `json:"servers"`
	}
	// One that cannot be used yet is trusted all the same, and is listed.
	if err := sibling.Envelope(ctx, exec.CommandContext(ctx, path, "servers", "--json"), &listed); err != nil && listed.Servers == nil {
		return err
	}
	for _, server := range listed.Servers {
		if server.Source == file {
			_, _ = fmt.Fprintf(report, "  MCP server %s: %s\n", server.Name, server.Target)
		}
	}
	return nil
}
