package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/doctor"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
)

const usualCheckSeconds = 30

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:      "doctor",
		Usage:     "try all that kumi depends on, and say how to mend each fault",
		ArgsUsage: "[CHECK…]",
		Description: tool.Examples("A CHECK is one of: "+strings.Join(doctor.Checks(), ", ")+".\n"+
			"It asks the default model to say hello, and starts your MCP servers. Exits 1 after a fault.",
			`kumi doctor`, `kumi doctor model mcp --timeout 120`),
		Flags:  []cli.Flag{tool.TimeoutFlag("give up on each thing that is tried after `SECONDS` (default: 30)")},
		Action: diagnose,
	}
}

func diagnose(ctx context.Context, cmd *cli.Command) error {
	for _, name := range cmd.Args().Slice() {
		if !slices.Contains(doctor.Checks(), name) {
			return exit.Errorf(exit.Usage, "unknown check %.60q; use one of: %s", name, strings.Join(doctor.Checks(), ", "))
		}
	}
	if term.InAgent() {
		return exit.Errorf(exit.Usage, "the agent's shell has none of the user's keys, and may have no network; ask the user to run kumi doctor")
	}
	d := doctor.Doctor{
		Timeout: tool.Seconds(cmp.Or(cmd.Float("timeout"), usualCheckSeconds)),
		IsOwn:   func(name string) bool { return isOwn(cmd.Root(), name) },
	}
	var findings []doctor.Finding
	var failed []string
	for finding := range d.Run(ctx, cmd.Args().Slice()) {
		if findings = append(findings, finding); finding.Status == doctor.Fault {
			failed = append(failed, finding.Check)
		}
		if err := printFinding(cmd, finding); err != nil {
			return err
		}
	}
	tool.SetData(ctx, "findings", findings)
	if ctx.Err() != nil || len(failed) == 0 {
		return context.Cause(ctx)
	}
	again := strings.Join(slices.Compact(failed), " ")
	return fmt.Errorf("there is a fault in: %s; apply each fix, then run kumi doctor %s", strings.ReplaceAll(again, " ", ", "), again)
}

var statusColours = map[doctor.Status]string{doctor.OK: "32", doctor.Warning: "35", doctor.Fault: "1;31", doctor.Skipped: "2"}

func printFinding(cmd *cli.Command, finding doctor.Finding) error {
	text := finding.Detail
	if finding.Subject != "" && !strings.HasPrefix(text, finding.Subject+" ") {
		text = finding.Subject + ": " + text
	}
	if finding.Fix != "" {
		text += "\nfix: " + finding.Fix
	}
	status := fmt.Sprintf("%-9s", finding.Status)
	rest := fmt.Sprintf("%-10s%s\n", finding.Check, strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", 19)))
	if cmd.Bool("json") || !term.Colours(os.Stdout) {
		_, err := fmt.Fprint(cmd.Writer, status+rest)
		return err
	}
	_, err := fmt.Fprintf(os.Stdout, "\x1b[%sm%s\x1b[m%s", statusColours[finding.Status], status, term.Visible(rest))
	return err
}

func suggestChecks(string, []string) ([]tool.Suggestion, error) {
	return tool.Suggestions(doctor.Checks()...), nil
}
