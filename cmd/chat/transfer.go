package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/chat/internal/export"
	"kumi/cmd/chat/internal/foreign"
	"kumi/cmd/chat/internal/store"
	"kumi/cmd/chat/internal/turn"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// maxImport leaves room for the largest attachment in base64 beside the largest message.
const maxImport = 512 << 20

func exportConversation(ctx context.Context, cmd *cli.Command) error {
	write := export.Formats[strings.ToLower(cmd.String("format"))]
	if write == nil {
		return tool.Usagef(cmd, "the format is markdown, jsonl or html, not %.40q", cmd.String("format"))
	}
	return withRead(cmd, func(conversation *store.Conversation) error {
		document, err := export.Read(conversation, cmd.Bool("show-reasoning"))
		if err != nil {
			return err
		}
		out := bufio.NewWriterSize(cmd.Writer, 64<<10)
		return cmp.Or(write(ctx, out, document), out.Flush())
	})
}

func importConversations(ctx context.Context, cmd *cli.Command) error {
	source, name := cmp.Or(cmd.Args().First(), "-"), cmd.Args().Get(1)
	if linked := cmd.String("linked"); linked != "" && linked != "read" && linked != "skip" {
		return tool.Usagef(cmd, "--linked is read or skip, not %.40q", linked)
	}
	importer := importFile
	if info, err := os.Stat(source); err == nil && info.IsDir() && source != "-" {
		importer = importDirectory
	}
	dirs, err := importer(ctx, cmd, source, name)
	tool.SetData(ctx, "dirs", dirs)
	if err == nil {
		err = tellModels(dirs)
	}
	if err == nil && len(dirs) == 1 {
		return enter(ctx, cmd, dirs[0])
	}
	for _, dir := range dirs {
		_, printErr := fmt.Fprintln(cmd.Writer, dir)
		err = cmp.Or(err, printErr)
	}
	return err
}

// tellModels says where the next question will send each history, since a file may name any model or none.
func tellModels(dirs []string) error {
	told := map[string]bool{}
	for _, dir := range dirs {
		if err := within(dir, func(conversation *store.Conversation) error {
			model, err := turn.Remembered(conversation)
			if err == nil && !told[model] {
				told[model] = true
				term.Warn("the next question goes to %.200s; --model changes that", cmp.Or(model, defaultModel()))
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// defaultModel asks no provider, so it gives the name as it is set.
func defaultModel() string {
	if settings, err := config.Load(); err == nil && settings.Model != "" {
		return "the default model, " + settings.Model
	}
	return "the default model"
}

func importDirectory(ctx context.Context, _ *cli.Command, source, name string) (dirs []string, err error) {
	if source, err = filepath.Abs(source); err != nil {
		return nil, err
	}
	if !store.HoldsConversation(source) {
		return nil, exit.Errorf(exit.Usage, "%s holds no messages; give the directory of one conversation", source)
	}
	err = within(source, locked(ctx, func(conversation *store.Conversation) error {
		if err := conversation.RefuseLinks(); err != nil {
			return err
		}
		// With it, a stranger's session would choose where the agent works, its exports and its check.
		dir, err := conversation.Copy(cmp.Or(name, strings.TrimLeft(filepath.Base(source), ".-")), wire.WorkspaceKey)
		if err == nil {
			dirs = []string{dir}
		}
		return err
	}))
	return dirs, err
}

// importFile publishes nothing until all of the file has been stored.
func importFile(ctx context.Context, cmd *cli.Command, source, name string) (dirs []string, err error) {
	text, err := readSource(ctx, source)
	if err != nil {
		return nil, err
	}
	if source == "-" {
		source = "stdin"
	}
	conversations, err := foreign.Parse(text)
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "cannot import %s: %w; see chat import --help", source, err)
	}
	if name != "" && len(conversations) > 1 {
		return nil, tool.Usagef(cmd, "%s holds %d conversations, which cannot share a NAME", source, len(conversations))
	}
	var ready []*store.Staged
	for _, conversation := range conversations {
		staged, err := store.Stage(cmp.Or(name, conversation.Name))
		if store.Exists(err) && name == "" {
			term.Warn("leaving out %s, which was imported before", conversation.Name)
			continue
		} else if err != nil {
			return nil, err
		}
		defer staged.Discard()
		if err := cmp.Or(fill(ctx, staged, conversation, cmd.String("linked")), staged.Close()); err != nil {
			return nil, fmt.Errorf("cannot import %s: %w", source, err)
		}
		ready = append(ready, staged)
	}
	for _, staged := range ready {
		dir, err := staged.Publish()
		if err != nil {
			return dirs, err
		}
		dirs = append(dirs, dir)
	}
	return dirs, nil
}

func readSource(ctx context.Context, source string) (string, error) {
	file := os.Stdin
	if source != "-" {
		var err error
		if file, err = os.Open(source); err != nil {
			return "", exit.Errorf(exit.Usage, "cannot import: %w", err)
		}
		defer file.Close()
	} else if term.Is(file) {
		return "", exit.Errorf(exit.Usage, "there is nothing to import; give a file or a directory, or pipe one in")
	}
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	var content []byte
	if err := input.Cancellable(ctx, func() (err error) {
		content, err = wire.ReadAll(file, info.Size(), maxImport)
		return err
	}); errors.Is(err, wire.ErrTooLarge) {
		return "", exit.Errorf(exit.Usage, "%s is larger than the limit of %d MB; import a part of it", source, maxImport>>20)
	} else if err != nil {
		return "", err
	}
	return input.Decode(source, content)
}

func fill(ctx context.Context, staged *store.Staged, conversation foreign.Conversation, linked string) error {
	for _, message := range conversation.Messages {
		err := context.Cause(ctx)
		if err == nil {
			message.Attachments, err = bringAttachments(ctx, message.Attachments, linked)
		}
		if strings.HasSuffix(message.Content, "\n") {
			message.Content += "\n" // a file's last newline is no part of the message
		}
		if err == nil {
			_, err = staged.AddFrom(message.Message, store.Origin{Model: message.Model, Usage: message.Usage, Cut: message.Cut, At: message.At})
		}
		if errors.Is(err, store.ErrNoCall) {
			err = exit.Errorf(exit.Usage, "it is the result of no call before it; remove it")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", message.Place, err)
		}
	}
	return cmp.Or(staged.SetTitle(conversation.Title), turn.Remember(staged.Conversation, conversation.Model))
}

// bringAttachments follows a path or a URL only when told to: a stranger's file
// could name one of the user's keys, which the next turn would send away.
func bringAttachments(ctx context.Context, given []wire.Attachment, linked string) (kept []wire.Attachment, err error) {
	for _, attachment := range given {
		link := cmp.Or(attachment.Path, attachment.URL)
		switch {
		case link == "", attachment.Path == "" && strings.HasPrefix(link, "data:"), linked == "read":
			kept = append(kept, attachment)
		case linked == "skip":
			term.Warn("leaving out the attachment %.200s", link)
		default:
			return nil, exit.Errorf(exit.Usage, "it links to the attachment %.200q; copy such ones with --linked read, or leave them out with --linked skip", link)
		}
	}
	return kept, load(ctx, kept)
}
