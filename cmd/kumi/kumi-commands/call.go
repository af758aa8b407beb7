package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"
	"golang.org/x/sys/unix"

	"kumi/lib/described"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/sibling"
	"kumi/lib/tool"
)

func callCommand() *cli.Command {
	return &cli.Command{
		Name: "call", ArgsUsage: "TOOL", Usage: "run a tool with arguments in JSON, and print its envelope",
		Description: tool.Examples("No value is taken for an option, nor a text for the name of a file. The exit status is the program's.",
			`kumi call llm --args '{"prompt": "what does sort -n do?"}'`,
			`git diff | jq -Rs '{template: "review", stdin: .}' | kumi call llm --args -`,
			`kumi call chat_list`),
		Flags:    []cli.Flag{&cli.StringFlag{Name: "args", Usage: "take the arguments as one `JSON` object, or from @FILE, or with - from stdin", OnlyOnce: true}},
		Metadata: tool.AlwaysJSON(),
		Action:   callTool,
	}
}

// callTool becomes the program, so that signals, the envelope and the exit status need nobody to pass them on.
func callTool(ctx context.Context, cmd *cli.Command) error {
	t, err := findTool(ctx, cmd.Args().First())
	if err != nil {
		return err
	}
	arguments, err := writtenArguments(ctx, cmd)
	if err != nil {
		return err
	}
	line, err := t.CommandLine([]byte(arguments), nil)
	if err != nil {
		return exit.Errorf(exit.Usage, "%s: %w", t.Name, err)
	}
	path, err := sibling.Path(line.Words[0])
	if err != nil {
		return err
	}
	if err := replaceStdin(line.Stdin); err != nil {
		return fmt.Errorf("cannot hand over stdin: %w; set TMPDIR to a folder with room for it", err)
	}
	err = syscall.Exec(path, line.Words, append(os.Environ(), described.Variable))
	if errors.Is(err, syscall.E2BIG) {
		return exit.Errorf(exit.Usage, "%s: the arguments are too long for one command; give fewer, or give a text as stdin", t.Name)
	}
	return exit.Errorf(exit.Missing, "cannot run %s: %w; install kumi again", path, err)
}

// findTool also knows a tool by the name in its envelope.
func findTool(ctx context.Context, given string) (*described.Tool, error) {
	if err := refuseNonTool(given); err != nil {
		return nil, err
	}
	name := described.Underscored(given)
	tools, err := toolsOf(ctx, func(program string) bool { return strings.HasPrefix(name+"_", described.Underscored(program)+"_") })
	if err != nil {
		return nil, err
	}
	var names []string
	for _, t := range tools {
		if names = append(names, t.Name); t.Name == name {
			return t, nil
		}
	}
	tools = slices.DeleteFunc(tools, func(t *described.Tool) bool { return described.Underscored(strings.Join(t.Command, " ")) != name })
	switch {
	case len(tools) == 1:
		return tools[0], nil
	case len(names) > 0:
		return nil, exit.Errorf(exit.Usage, "there is no tool %.60q; use one of: %s", given, strings.Join(names, ", "))
	}
	return nil, exit.Errorf(exit.Usage, "there is no tool %.60q; kumi tools lists them", given)
}

func writtenArguments(ctx context.Context, cmd *cli.Command) (written string, err error) {
	if written = cmd.String("args"); written == "-" {
		written, err = input.Prompt{MayBeEmpty: true}.Read(ctx)
	} else if written, err = input.Text(written); err != nil {
		err = exit.Errorf(exit.Usage, "--args: %w", err)
	}
	if err == nil && cmd.IsSet("args") && !strings.HasPrefix(strings.TrimSpace(written), "{") {
		err = exit.Errorf(exit.Usage, `--args gave %.40q; give a JSON object, such as {"name": "value"}`, written)
	}
	return written, err
}

// replaceStdin uses a file with no name, since nobody will be left to feed a pipe.
func replaceStdin(text string) error {
	file, err := os.Open(os.DevNull)
	if text != "" {
		if file, err = os.CreateTemp("", "kumi-stdin"); err == nil {
			err = os.Remove(file.Name())
		}
		if err == nil {
			_, err = io.WriteString(io.NewOffsetWriter(file, 0), text)
		}
	}
	if err != nil {
		return err
	}
	return cmp.Or(unix.Dup2(int(file.Fd()), syscall.Stdin), file.Close())
}
