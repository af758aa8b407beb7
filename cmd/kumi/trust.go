package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/settings"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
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

func trust(_ context.Context, cmd *cli.Command) error {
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
	_, err = io.WriteString(cmd.Writer, report.String())
	return err
}
