package tool

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"
)

// printHelp replaces cli's templates, which have no place for examples.
func printHelp(w io.Writer, _ string, data any) {
	cmd := data.(*cli.Command)
	var page strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 && lines[0] != "" {
			fmt.Fprintf(&page, "\n%s:\n  %s\n", title, strings.Join(lines, "\n  "))
		}
	}
	var commands []string
	for _, sub := range cmd.VisibleCommands() {
		commands = append(commands, strings.TrimSpace(strings.Join(sub.Names(), ", ")+" "+sub.ArgsUsage)+"\t"+sub.Usage)
	}
	usage := cmd.FullName() + " [OPTIONS] " + cmd.ArgsUsage
	if len(commands) > 0 && cmd.ArgsUsage == "" {
		usage += "COMMAND"
	}
	about, examples := aboutAndExamples(cmd)

	fmt.Fprintf(&page, "%s: %s\n", cmd.FullName(), cmd.Usage)
	section("USAGE", []string{strings.TrimSpace(usage)})
	section("DESCRIPTION", strings.Split(about, "\n"))
	section("COMMANDS", commands)
	section("OPTIONS", optionLines(append(cmd.VisibleFlags(), cmd.VisiblePersistentFlags()...)))
	section("EXAMPLES", examples)

	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(columns, page.String())
	_ = columns.Flush()
}

func aboutAndExamples(cmd *cli.Command) (about string, examples []string) {
	about, lines, found := strings.Cut(cmd.Description, examplesHeading)
	if found {
		examples = strings.Split(lines, "\n")
	}
	return about, examples
}

func optionLines(flags []cli.Flag) []string {
	var lines []string
	for _, flag := range flags {
		line := "    "
		short, value := spelling(flag)
		if short != "" {
			line = short + ", "
		}
		line += strings.TrimSpace("--" + flag.Names()[0] + " " + value)
		lines = append(lines, line+"\t"+strings.ReplaceAll(flag.(cli.DocGenerationFlag).GetUsage(), "`", ""))
	}
	return lines
}

// spelling returns a flag's short form and the word that stands for its value, where it has them.
func spelling(flag cli.Flag) (short, value string) {
	if names := flag.Names(); len(names) > 1 && len(names[1]) == 1 {
		short = "-" + names[1]
	}
	if quoted := strings.Split(flag.(cli.DocGenerationFlag).GetUsage(), "`"); len(quoted) > 2 {
		value = quoted[1]
	}
	return short, value
}
