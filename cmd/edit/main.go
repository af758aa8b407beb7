// Command edit has a model change files: it is pack, chat and apply joined.
package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/edit/internal/rounds"
	"kumi/cmd/edit/internal/workset"
	"kumi/lib/answer"
	"kumi/lib/config"
	"kumi/lib/current"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func main() {
	tool.Main(&cli.Command{
		Name:      "edit",
		Usage:     "have a model change files",
		ArgsUsage: "[FILE…]",
		Description: tool.Examples(
			"The model's reply goes to stderr, and the diff to stdout. An incomplete reply changes nothing.\nWith no message, your editor opens for one.",
			`edit -m "return an error where this panics" store.go`,
			`edit -m "add a --quiet flag" --read README.md --check "go test ./..." main.go main_test.go`,
			`edit --dry-run -m "use slog" *.go >slog.diff`,
		),
		Flags: append(slices.Concat(answer.TaskFlags("what to change"), current.SessionFlags()),
			&cli.StringSliceFlag{Name: "read", Usage: "show the model `FILE` too, which may not change"},
			&cli.StringFlag{Name: "check", Usage: "run `COMMAND` after the edit, and have the model mend a failure"},
			&cli.BoolFlag{Name: "dry-run", Usage: "change nothing, and print a diff that git apply takes"},
			&cli.BoolFlag{Name: "usage", Usage: "write the tokens and the cost to stderr"},
			tool.TimeoutFlag("give up on the whole call after `S` seconds"),
		),
		Action:   run,
		Metadata: tool.Offer{Effect: tool.Changes, Online: true, Takes: "message:text! file:path read:path model:model reasoning dry-run timeout", Risky: "check session:name"}.Metadata(),
	})
}

func run(ctx context.Context, cmd *cli.Command) (err error) {
	job := &rounds.Job{Check: cmd.String("check"), DryRun: cmd.Bool("dry-run"), Diffs: cmd.Writer}
	job.Turn = wire.Turn{Model: cmd.String("model"), Reasoning: cmd.String("reasoning"), Write: true}
	if job.Turn.Params, err = answer.Params(cmd); err != nil {
		return err
	}
	session, err := current.Session(cmd)
	switch {
	case err != nil:
		return err
	case cmd.IsSet("check") && (job.DryRun || strings.TrimSpace(job.Check) == ""):
		return tool.Usagef(cmd, "--check needs a command, and cannot go with --dry-run")
	}
	chat, err := sibling.Start("chat", nil)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, chat.Close()) }()
	job.Chat = chat.Client
	message, err := prepare(ctx, cmd, job, session)
	if err != nil {
		return err
	}
	ctx, cancel := answer.WithTimeout(ctx, cmd)
	defer cancel()
	err = job.Run(ctx, session, message)
	tool.SetData(ctx, "session", job.Session)
	tool.SetData(ctx, "files", job.Changed)
	tool.SetData(ctx, "checkpoint", job.Checkpoint)
	tool.SetData(ctx, "usage", job.Usage)
	if cmd.Bool("usage") {
		answer.TellUsage(job.Usage)
	}
	return err
}

// prepare settles the files, and only then reads the message, so that none is typed in vain.
func prepare(ctx context.Context, cmd *cli.Command, job *rounds.Job, session wire.Open) (string, error) {
	settings, err := config.Load()
	if err != nil {
		return "", err
	}
	prompt, err := answer.Task(cmd, settings)
	if err != nil {
		return "", err
	}
	session.Create = session.Create && cmd.NArg() > 0
	earlier, err := job.Recall(ctx, session)
	if err != nil {
		return "", err
	}
	names := workset.Names{Edit: cmd.Args().Slice(), Read: cmd.StringSlice("read")}.After(earlier)
	if len(names.Edit) == 0 {
		return "", tool.Usagef(cmd, "FILE is missing")
	}
	if job.Files, err = workset.Gather(ctx, names); err != nil {
		return "", err
	}
	prompt.Optional = !cmd.IsSet("message")
	message, err := prompt.Read(ctx)
	if err != nil || strings.TrimSpace(message) != "" {
		return message, err
	}
	if !term.HasPerson() || !term.Is(os.Stdin) && os.Getenv("VISUAL")+os.Getenv("EDITOR") == "" {
		return "", tool.Usagef(cmd, "there is no message: give one with -m TEXT")
	}
	if message, err = input.Compose(""); err == nil && strings.TrimSpace(message) == "" {
		err = exit.Errorf(exit.Usage, "the message is empty, so nothing was sent; write what to change, and save it")
	}
	if err == nil { // they may have changed while the editor was open
		err = job.Files.Refresh(ctx)
	}
	return message, err
}
