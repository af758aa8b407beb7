// Command pack writes files as one prompt.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/tool"
)

func main() {
	tool.Filter(&cli.Command{
		Name:        "pack",
		Usage:       "write files as one prompt",
		ArgsUsage:   "FILE…",
		Description: tool.Examples("Paths are relative to the working directory.", `pack main.go | llm "find the bug"`),
		Action:      run,
	})
}

func run(_ context.Context, cmd *cli.Command) error {
	var list, files strings.Builder
	for _, name := range cmd.Args().Slice() {
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if len(content) > 0 && content[len(content)-1] != '\n' {
			content = append(content, '\n')
		}
		name = filepath.Clean(name)
		fmt.Fprintln(&list, name)
		fmt.Fprintf(&files, "\n<%s>\n%s</%[1]s>\n", name, content)
	}
	fence := "```"
	for strings.Contains(files.String(), fence) {
		fence += "`"
	}
	_, err := fmt.Fprintf(cmd.Writer, "%s\n<file_paths>\n%s</file_paths>\n%s%[1]s\n", fence, &list, &files)
	return err
}
