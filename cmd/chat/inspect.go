package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/chat/internal/store"
	"kumi/lib/tool"
)

func list(ctx context.Context, cmd *cli.Command) error {
	listings, err := store.List()
	if err != nil {
		return err
	}
	tool.SetData(ctx, "conversations", listings)
	var lines strings.Builder
	for _, l := range listings {
		lines.WriteString(l.Name + "\t" + l.Updated.Format("2006-01-02 15:04") + "\t" + strconv.Itoa(l.Messages) + "\t" + l.Title + "\n")
	}
	_, err = io.WriteString(cmd.Writer, lines.String())
	return err
}

func show(ctx context.Context, cmd *cli.Command) error {
	return withChosen(cmd, cmd.Args().First(), func(conversation *store.Conversation) error {
		messages, err := conversation.Messages()
		if err != nil {
			return err
		}
		tool.SetData(ctx, "messages", messages)
		var sections []string
		for _, message := range messages {
			sections = append(sections, sectionsOf(message, cmd.Bool("show-reasoning"))...)
		}
		_, err = io.WriteString(cmd.Writer, strings.Join(sections, "\n"))
		return err
	})
}

func sectionsOf(message store.Message, withReasoning bool) (sections []string) {
	section := func(heading, text string) { sections = append(sections, "## "+heading+"\n\n"+text+"\n") }
	if withReasoning && message.Reasoning != "" {
		section("reasoning", message.Reasoning)
	}
	if message.Cut {
		section(message.Role+" (cut off)", message.Content)
	} else if message.Content != "" {
		section(message.Role, message.Content)
	}
	for _, attachment := range message.Attachments {
		section("attachment", attachment.Path+attachment.URL)
	}
	for _, call := range message.ToolCalls {
		section("call", strings.TrimSuffix(store.FormatCall(call), "\n"))
	}
	return sections
}

func getMeta(_ context.Context, cmd *cli.Command) error {
	return withChosen(cmd, "", func(conversation *store.Conversation) error {
		value, err := conversation.Meta(cmd.Args().First())
		if err != nil {
			return err
		}
		if value == nil {
			return fmt.Errorf("%s is not set; run chat meta set %[1]s VALUE", cmd.Args().First())
		}
		_, err = fmt.Fprintln(cmd.Writer, *value)
		return err
	})
}

func setMeta(_ context.Context, cmd *cli.Command) error {
	return withChosen(cmd, "", func(conversation *store.Conversation) error {
		return conversation.SetMeta(cmd.Args().First(), cmd.Args().Get(1))
	})
}
