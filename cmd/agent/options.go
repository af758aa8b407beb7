package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"syscall"

	"github.com/urfave/cli/v3"

	"kumi/cmd/agent/internal/limits"
	"kumi/cmd/agent/internal/session"
	"kumi/cmd/agent/internal/workspace"
	"kumi/lib/answer"
	"kumi/lib/confine"
	"kumi/lib/current"
	"kumi/lib/input"
	"kumi/lib/schemas"
	"kumi/lib/sibling"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// local keeps flags from diff and undo, which would take them and do nothing with them.
func local(flags []cli.Flag) []cli.Flag {
	for _, flag := range flags {
		switch flag := flag.(type) {
		case *cli.StringFlag:
			flag.Local = true
		case *cli.BoolFlag:
			flag.Local = true
		case *cli.IntFlag:
			flag.Local = true
		case *cli.FloatFlag:
			flag.Local = true
		case *cli.StringSliceFlag:
			flag.Local = true
		case *cli.IntSliceFlag:
			flag.Local = true
		}
	}
	return flags
}

// readOptions reads every file and path now, since the session may then go to another folder.
func readOptions(cmd *cli.Command) (options session.Options, err error) {
	options = session.Options{
		AddDirs: cmd.StringSlice("add-dir"), Openings: confine.FromFlags(cmd), Allow: cmd.StringSlice("allow"), DenySensitive: cmd.Bool("deny-sensitive"),
		Limits: limits.Limits{Steps: cmd.Int("max-steps"), Cost: cmd.Float("max-cost"), Time: cmd.Float("max-time")},
		Set:    wire.Set{Model: cmd.String("model"), Mode: cmd.String("mode"), Reasoning: cmd.String("reasoning"), User: cmd.String("user")}, Check: cmd.String("check"),
	}
	for flag, mode := range map[string]string{"no-confirm": wire.ModeAuto, "yolo": wire.ModeYolo} {
		if !cmd.Bool(flag) {
			continue
		}
		if options.Mode = cmp.Or(options.Mode, mode); options.Mode != mode {
			return options, tool.Usagef(cmd, "--mode, --no-confirm and --yolo each choose the mode: give one")
		}
	}
	for _, flag := range []string{"check", "schema"} {
		if cmd.IsSet(flag) && cmd.String(flag) == "" { // as from a variable that is not set
			return options, tool.Usagef(cmd, "--%s is empty", flag)
		}
	}
	if cmd.IsSet("workspace") {
		if options.Workspace, err = workspace.Folder(cmd.String("workspace")); err != nil {
			return options, err
		}
	}
	absolute := func(path string) (string, error) { // the sandbox must see its symlinks, to judge them
		if _, err := workspace.Resolve(path, "."); err != nil {
			return "", err
		}
		return workspace.Absolute(path, ".")
	}
	if err := cmp.Or(each(options.AddDirs, workspace.Folder), each(options.Openings.Write, workspace.Folder), each(options.Openings.Read, absolute)); err != nil {
		return options, err
	}
	if cmd.IsSet("system") {
		text, err := input.Text(cmd.String("system"))
		if options.System = &text; err != nil {
			return options, err
		}
	}
	if cmd.IsSet("schema") {
		if options.Schema, err = schemas.Read(cmd.String("schema")); err != nil {
			return options, err
		}
	}
	options.Params, err = answer.Params(cmd)
	return options, err
}

func each(paths []string, resolve func(string) (string, error)) (err error) {
	for i := range paths {
		if paths[i], err = resolve(paths[i]); err != nil {
			return err
		}
	}
	return nil
}

func showPrompt(ctx context.Context, cmd *cli.Command, options session.Options) error {
	open, err := current.Session(cmd)
	if err != nil {
		return err
	}
	prompt, err := session.SystemPrompt(ctx, options, open.Conversation)
	if err == nil {
		_, err = fmt.Fprintln(cmd.Writer, prompt)
	}
	return err
}

// interact becomes the terminal's interface, which runs this program again with --rpc and the same flags.
func interact(cmd *cli.Command) error {
	path, err := sibling.Path("agent-ui")
	if err != nil {
		return err
	}
	words, err := tool.Words(cmd)
	if err != nil {
		return err
	}
	if _, err := current.Session(cmd); err != nil {
		return err
	}
	argv := []string{path}
	if words != "" {
		argv = append(argv, "--message="+words)
	}
	argv = append(argv, "--")
	for _, flag := range cmd.Flags {
		name := flag.Names()[0]
		if !flag.IsSet() || slices.Contains([]string{"raw", "no-stdin"}, name) {
			continue
		}
		values := []any{flag.Get()}
		switch list := flag.Get().(type) {
		case []string:
			values = anys(list)
		case []int:
			values = anys(list)
		}
		for _, value := range values {
			argv = append(argv, fmt.Sprintf("--%s=%v", name, value))
		}
	}
	return syscall.Exec(path, argv, os.Environ())
}

func anys[T any](values []T) (all []any) {
	for _, value := range values {
		all = append(all, value)
	}
	return all
}
