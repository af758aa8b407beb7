package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"
	"golang.org/x/sys/unix"

	"kumi/cmd/pack/internal/git"
	"kumi/cmd/pack/internal/walk"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// completeChanged gives --changed its default, since cli has no optional values.
// The next word is its value unless that is an option or a path, which is then returned too.
func completeChanged(args []string) (completed []string, path string) {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if arg != "--changed" {
			continue
		}
		if i+1 == len(args) || strings.HasPrefix(args[i+1], "-") {
			args[i] += "=HEAD"
		} else if _, err := os.Lstat(args[i+1]); err == nil || strings.ContainsAny(args[i+1], "*?[") {
			args[i], path = arg+"=HEAD", args[i+1]
		}
	}
	return args, path
}

func choose(ctx context.Context, cmd *cli.Command, afterChanged string) (choice walk.Choice, err error) {
	choice = walk.Choice{Arguments: cmd.Args().Slice(), Include: cmd.StringSlice("include"), Exclude: cmd.StringSlice("exclude"), Changed: cmd.String("changed")}
	if cmd.IsSet("changed") && choice.Changed == "" {
		return choice, tool.Usagef(cmd, "the REF of --changed is empty")
	}
	if afterChanged != "" {
		if commit, _ := git.Commit(ctx, ".", afterChanged); commit != "" { // the walk reports what is wrong with git
			return choice, tool.Usagef(cmd, "%s is both a commit and a path: write --changed=%[1]s or --changed ./%[1]s", afterChanged)
		}
	}
	if slices.Contains(choice.Arguments, "-") {
		return choice, tool.Usagef(cmd, "- is not a file: --stdin reads names from stdin, and ./- is a file of that name")
	}
	if cmd.Bool("stdin") || cmd.Bool("null") {
		if choice.Listed, err = readNames(ctx, cmd); err == nil && len(choice.Listed) == 0 {
			err = errors.New("stdin has no names; check the command that lists them")
		}
	} else if len(choice.Arguments) == 0 {
		choice.Arguments = []string{"."}
	}
	return choice, err
}

// warnOfUnreadNames is for `fd -e go | pack`. A pipe alone says nothing, since many callers leave one open.
func warnOfUnreadNames(cmd *cli.Command) {
	if cmd.Args().Present() || cmd.Bool("stdin") || cmd.Bool("null") {
		return
	}
	stdin := []unix.PollFd{{Fd: int32(unix.Stdin), Events: unix.POLLIN}}
	info, err := os.Stdin.Stat()
	if _, _ = unix.Poll(stdin, 0); err == nil && info.Mode()&os.ModeNamedPipe != 0 && stdin[0].Revents&unix.POLLIN != 0 {
		term.Warn("stdin is not read, and the working directory is packed; add --stdin to read names from it")
	}
}

func readNames(ctx context.Context, cmd *cli.Command) ([]string, error) {
	if term.Is(os.Stdin) {
		return nil, tool.Usagef(cmd, "stdin is a terminal: pipe the names in, or give them as arguments")
	}
	var list []byte
	err := input.Cancellable(ctx, func() (err error) {
		list, err = io.ReadAll(io.LimitReader(os.Stdin, wire.MaxPrompt+1))
		return err
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read stdin: %w", err)
	case len(list) > wire.MaxPrompt:
		return nil, tool.Usagef(cmd, "the list of names is larger than the limit of %d MB", wire.MaxPrompt>>20)
	case cmd.Bool("null"):
		return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 }), nil
	}
	text, err := input.Decode("stdin", list)
	if err != nil { // a name need not be UTF-8
		text = string(list)
	}
	if strings.Contains(text, "\x00") {
		return nil, tool.Usagef(cmd, "stdin has NUL bytes: use -0 for names that end in one")
	}
	return walk.SplitLines(text), nil
}
