package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/agent/internal/record"
	"kumi/lib/current"
	"kumi/lib/dirs"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func sessionFlag() cli.Flag {
	return &cli.StringFlag{Name: "session", Usage: "take the session `NAME`, and not the latest in this folder"}
}

func withRecord(ctx context.Context, cmd *cli.Command, do func(*record.Record) error) error {
	if term.InAgent() {
		return tool.Usagef(cmd, "this is for the user, and does not work in the agent's shell")
	}
	name := cmp.Or(namedSession(cmd), current.Latest())
	if name == "" {
		return tool.Usagef(cmd, "there is no session in this folder: give --session NAME")
	}
	kept, err := record.Start(ctx, wire.Open{Conversation: name, Peek: cmd.Name == "diff"})
	if err != nil {
		return err
	}
	err = do(kept)
	return cmp.Or(err, kept.Close())
}

func diff(ctx context.Context, cmd *cli.Command) error {
	return withRecord(ctx, cmd, func(kept *record.Record) error {
		out, colour := cmd.Writer, term.Colours(os.Stdout) && !cmd.Bool("json")
		if colour {
			out = os.Stdout // checkpoint has spelled out the files' own control characters
		}
		text, err := kept.Diff(ctx, wire.TakeBack{All: cmd.Bool("all")}, colour)
		if err != nil {
			return err
		}
		if text == "" {
			term.Warn("nothing was changed that a checkpoint covers")
		}
		_, err = io.WriteString(out, text)
		return err
	})
}

func undo(ctx context.Context, cmd *cli.Command) error {
	turns, err := strconv.Atoi(cmp.Or(cmd.Args().First(), "1"))
	if err != nil || turns < 1 {
		return tool.Usagef(cmd, "N is a number of turns; for a task that starts with undo, use -m")
	}
	return withRecord(ctx, cmd, func(kept *record.Record) error {
		taken, err := kept.Undo(ctx, turns)
		tell(ctx, cmd, taken)
		if len(taken.Changed) > 0 {
			for _, title := range taken.Titles {
				term.Warn("undid the turn %.60q", title)
			}
			term.Warn("to take this back: agent redo%s", sessionOf(cmd))
		} else if err == nil && !taken.Partial {
			term.Warn("that turn changed nothing that a checkpoint covers; agent undo again takes back the one before")
		}
		if err == nil && taken.Partial {
			return fmt.Errorf("not all was taken back, and agent undo now goes on to the turn before; mend the rest by hand, or try it again with %s", commandFor(taken.Rest))
		}
		return err
	})
}

func redo(ctx context.Context, cmd *cli.Command) error {
	return withRecord(ctx, cmd, func(kept *record.Record) error {
		taken, err := kept.Redo(ctx)
		if tell(ctx, cmd, taken); err == nil && taken.Partial {
			return fmt.Errorf("not all was brought back; mend the rest by hand, or try it again with %s", commandFor(taken.Rest))
		}
		return err
	})
}

func tell(ctx context.Context, cmd *cli.Command, taken record.Undone) {
	tool.SetData(ctx, "changed", taken.Changed)
	tool.SetData(ctx, "left", taken.Left)
	tool.SetData(ctx, "uncovered", taken.Uncovered)
	for _, path := range taken.Changed {
		_, _ = fmt.Fprintln(cmd.Writer, path) // the files are back, whoever reads this
	}
	for _, path := range taken.Left {
		term.Warn("left %s alone, as it has been changed since", path)
	}
	for _, sentence := range taken.Uncovered {
		term.Warn("%s", sentence)
	}
}

// sessionOf spells the --session that was given, if any.
func sessionOf(cmd *cli.Command) string {
	if name := namedSession(cmd); name != "" {
		return " --session " + term.ShellWord(name)
	}
	return ""
}

// namedSession also finds one that stands before the command's name, which is the root's.
func namedSession(cmd *cli.Command) string {
	return cmp.Or(cmd.String("session"), cmd.Root().String("session"))
}

// commandFor returns a line that does the restores from the working directory.
func commandFor(restores record.Restores) string {
	here, _ := os.Getwd() // then each folder is named
	var commands []string
	for _, folder := range slices.Sorted(maps.Keys(restores)) {
		command := "checkpoint restore " + strings.Join(restores[folder], " ")
		if folder != cmp.Or(dirs.Repository(here), here) {
			command += " --workspace " + term.ShellWord(folder)
		}
		commands = append(commands, command)
	}
	return strings.Join(commands, "; ")
}
