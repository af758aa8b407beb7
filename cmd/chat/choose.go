package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"kumi/cmd/chat/internal/store"
	"kumi/lib/current"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
)

var errNoConversation = exit.Errorf(exit.Usage, "there is no current conversation here; run chat new or chat use NAME, or give -c NAME")

// chosen returns the directory of the conversation that cmd is about; name is its argument, if it takes one.
func chosen(cmd *cli.Command, name string) (string, error) {
	if name != "" {
		return store.Find(name)
	}
	// An empty -c "$VARIABLE" must not fall through to another conversation.
	if cmd.IsSet("conversation") {
		return store.Find(cmd.String("conversation"))
	}
	if name = os.Getenv("KUMI_CHAT"); name != "" {
		dir, err := store.Find(name)
		if err != nil {
			return "", fmt.Errorf("KUMI_CHAT: %w", err)
		}
		return dir, nil
	}
	if dir := current.Chat.Get(); dir != "" {
		return dir, nil
	}
	return "", errNoConversation
}

// chosenToRead is chosen for a command that only reads. It falls back on llm's
// last exchange, which a command that writes must not take for chat's own.
func chosenToRead(cmd *cli.Command) (string, error) {
	dir, err := chosen(cmd, cmd.Args().First())
	if errors.Is(err, errNoConversation) {
		if dir := current.LLM.Get(); dir != "" {
			return dir, nil
		}
	}
	return dir, err
}

// within runs work on the open conversation in dir.
func within(dir string, work func(*store.Conversation) error) error {
	conversation, err := store.Open(dir)
	if err != nil {
		return err
	}
	err = work(conversation)
	return cmp.Or(err, conversation.Close())
}

// locked returns work that first waits for the conversation's lock.
func locked(ctx context.Context, work func(*store.Conversation) error) func(*store.Conversation) error {
	return func(conversation *store.Conversation) error {
		if err := conversation.Lock(ctx, true); err != nil {
			return err
		}
		return work(conversation)
	}
}

func withChosen(cmd *cli.Command, work func(*store.Conversation) error) error {
	dir, err := chosen(cmd, "")
	if err != nil {
		return err
	}
	return within(dir, work)
}

func withRead(cmd *cli.Command, work func(*store.Conversation) error) error {
	dir, err := chosenToRead(cmd)
	if err != nil {
		return err
	}
	return within(dir, work)
}

func start(name string) (string, error) {
	dir, err := store.Create(name)
	if err != nil {
		return "", err
	}
	return dir, current.Chat.Set(dir)
}

func newConversation(ctx context.Context, cmd *cli.Command) error {
	dir, err := store.Create(cmp.Or(cmd.Args().First(), cmd.String("conversation")))
	if err != nil {
		return err
	}
	return enter(ctx, cmd, dir)
}

// enter makes a new conversation the current one, and prints its directory.
func enter(ctx context.Context, cmd *cli.Command, dir string) error {
	if err := current.Chat.Set(dir); err != nil {
		return err
	}
	// Through a pipe, the path is likely on its way into a variable.
	if out, err := os.Stdout.Stat(); err != nil || out.Mode()&os.ModeNamedPipe == 0 {
		warnIfOverridden(dir)
	}
	return printDir(ctx, cmd, dir)
}

func use(_ context.Context, cmd *cli.Command) error {
	dir, err := store.Find(cmd.Args().First())
	if err != nil {
		return err
	}
	warnIfOverridden(dir)
	return current.Chat.Set(dir)
}

func warnIfOverridden(dir string) {
	name := os.Getenv("KUMI_CHAT")
	if named, _ := store.Find(name); name != "" && named != dir {
		term.Warn("KUMI_CHAT is set, so commands still go to %s; unset it, or run export KUMI_CHAT=%s", filepath.Base(name), reference(dir))
	}
}

func path(ctx context.Context, cmd *cli.Command) error {
	dir, err := chosenToRead(cmd)
	if err != nil {
		return err
	}
	return printDir(ctx, cmd, dir)
}

func printDir(ctx context.Context, cmd *cli.Command, dir string) error {
	tool.SetData(ctx, "dir", dir)
	_, err := fmt.Fprintln(cmd.Writer, dir)
	return err
}
