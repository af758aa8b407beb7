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
	about, examples, _ := strings.Cut(cmd.Description, examplesHeading)

	fmt.Fprintf(&page, "%s: %s\n", cmd.FullName(), cmd.Usage)
	section("USAGE", []string{strings.TrimSpace(usage)})
	section("DESCRIPTION", strings.Split(about, "\n"))
	section("COMMANDS", commands)
	section("OPTIONS", optionLines(append(cmd.VisibleFlags(), cmd.VisiblePersistentFlags()...)))
	section("EXAMPLES", strings.Split(examples, "\n"))

	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(columns, page.String())
	_ = columns.Flush()
}

func optionLines(flags []cli.Flag) []string {
	var lines []string
	for _, flag := range flags {
		names, usage := flag.Names(), flag.(cli.DocGenerationFlag).GetUsage()
		spelling := "    --" + names[0]
		if len(names) > 1 && len(names[1]) == 1 {
			spelling = "-" + names[1] + ", --" + names[0]
		}
		if quoted := strings.Split(usage, "`"); len(quoted) > 2 {
			spelling += " " + quoted[1]
		}
		lines = append(lines, spelling+"\t"+strings.ReplaceAll(usage, "`", ""))
	}
	return lines
}
