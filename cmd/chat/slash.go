package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"kumi/cmd/chat/internal/store"
	"kumi/lib/current"
	"kumi/lib/editor"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/wire"
)

var errLeave = errors.New("leaving")

// slashCommand is what a line that starts with /name does.
type slashCommand struct {
	name, argument, usage string
	run                   func(s *session, ctx context.Context, argument string) error
}

func slashCommands() []slashCommand {
	return []slashCommand{
		{"/model", "[NAME]", "show the model, or change it", (*session).setModel},
		{"/attach", "[SOURCE]", "attach a file or URL to the next message; alone, drop what is attached", (*session).attach},
		{"/edit", "[TEXT]", "write the message in $VISUAL or $EDITOR", (*session).edit},
		{"/retry", "", "ask for the last answer again", (*session).retry},
		{"/undo", "", "set aside the last answer, and put its question back at the prompt", (*session).undo},
		{"/redo", "", "bring back what /undo or /retry set aside", (*session).redo},
		{"/fork", "[NAME]", "go on in a copy of the conversation", (*session).fork},
		{"/new", "", "start another conversation, with the same model", (*session).startAnew},
		{"/title", "[TEXT]", "show the title, or set it", (*session).setTitle},
		{"/compact", "", "have a summary stand in for all but the last messages", (*session).compact},
		{"/help", "", "show this", (*session).help},
		{"/exit", "", "leave, as Ctrl-D does", func(*session, context.Context, string) error { return errLeave }},
	}
}

const keysHelp = `
Enter sends. Alt-Enter, or \ and Enter, starts a new line. Tab completes.
Up and Down recall what was typed, and Ctrl-R finds it. Ctrl-G opens the editor.
Ctrl-Y brings back what Ctrl-U, Ctrl-K or Ctrl-W has cut.
Ctrl-C stops an answer or clears the line. A space before / makes it a message.
`

// obey takes a line for a command only if it starts with one's name, so /etc/hosts is a message.
func (s *session) obey(ctx context.Context, line string) error {
	name, argument, _ := strings.Cut(strings.TrimRight(line, " \n"), " ")
	argument = strings.TrimSpace(argument)
	if name == "/quit" {
		name = "/exit"
	}
	for _, command := range slashCommands() {
		switch {
		case command.name != name || strings.Contains(argument, "\n"):
		case argument != "" && command.argument == "":
			s.draft = line
			return fmt.Errorf("%s takes nothing after it; to send this as a message, put a space before it", name)
		default:
			return command.run(s, ctx, argument)
		}
	}
	if word, slashed := strings.CutPrefix(name, "/"); slashed && argument == "" && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return fmt.Errorf("%s is no command; see /help, or put a space before it to send it", name)
	}
	return s.ask(ctx, line)
}

func (s *session) help(context.Context, string) error {
	var text strings.Builder
	for _, command := range slashCommands() {
		fmt.Fprintf(&text, "%-18s%s\n", command.name+" "+command.argument, command.usage)
	}
	_, err := fmt.Fprintln(s.cmd.Writer, text.String()+keysHelp)
	return err
}

func (s *session) attach(ctx context.Context, source string) error {
	if source == "" || source == "-" {
		s.undone, s.attached = nil, nil
		term.Warn("nothing is attached now")
		return nil
	}
	added, err := attachments(ctx, editor.Path(source))
	if err != nil {
		return err
	}
	s.undone = slices.DeleteFunc(s.undone, func(old wire.Attachment) bool { return old.Name == added[0].Name })
	s.attached = append(s.attached, added...)
	term.Warn("%s goes with the next message", cmp.Or(added[0].Name, "it"))
	return nil
}

// edit sends nothing itself, so that leaving the editor is never the last chance to think again.
func (s *session) edit(_ context.Context, text string) error {
	s.draft = s.keys.Compose(text)
	return nil
}

func (s *session) retry(ctx context.Context, _ string) error {
	return s.printTurn(ctx, func(ctx context.Context, conversation *store.Conversation, emit rpc.Emit) (wire.Answer, error) {
		return s.llm.Retry(ctx, conversation, s.request, emit)
	})
}

func (s *session) undo(ctx context.Context, _ string) error {
	return s.locked(ctx, func(conversation *store.Conversation) error {
		messages, err := conversation.Messages()
		if err == nil {
			_, err = conversation.Undo()
		}
		if err != nil {
			return err
		}
		question := messages[lastQuestion(messages)]
		s.draft, s.undone = question.Content, nil
		term.Warn("the last question and its answer are set aside; Ctrl-C clears its text, and /redo brings both back")
		if err := load(ctx, question.Attachments); err != nil {
			return fmt.Errorf("%w; /attach its files again", err)
		}
		s.undone = question.Attachments
		for _, attachment := range s.undone {
			term.Warn("%s goes with the next message again; /attach alone drops it", attachment.Name)
		}
		return nil
	})
}

func (s *session) redo(ctx context.Context, _ string) error {
	return s.locked(ctx, func(conversation *store.Conversation) error {
		if _, err := bringBack(conversation); err != nil {
			return err
		}
		s.undone = nil
		return s.recap(conversation)
	})
}

func (s *session) fork(ctx context.Context, name string) error {
	return s.locked(ctx, func(conversation *store.Conversation) error {
		dir, err := conversation.Copy(name)
		if err != nil {
			return err
		}
		term.Warn("going on in %s, a copy of %s", reference(dir), reference(s.dir))
		s.dir = dir
		return current.Chat.Set(dir)
	})
}

// startAnew carries over a model that the conversation remembers, so that a local one is not left for the default.
func (s *session) startAnew(context.Context, string) (err error) {
	if s.request.Model, err = s.namedModel(); err != nil {
		return err
	}
	if s.system, err = systemPrompt(s.cmd); err != nil {
		return err
	}
	s.dir, s.title, s.undone = "", "", nil
	term.Warn("the next message starts a new conversation")
	return nil
}

func (s *session) setTitle(_ context.Context, text string) (err error) {
	title := cmp.Or(text, s.title)
	if s.dir == "" {
		s.title = title
	} else if err = within(s.dir, func(conversation *store.Conversation) (err error) {
		title, err = retitle(conversation, text != "", text)
		return err
	}); err != nil {
		return err
	}
	term.Warn("the title is %q", title)
	return nil
}

func (s *session) compact(ctx context.Context, _ string) error {
	return s.locked(ctx, func(conversation *store.Conversation) error {
		return compactNow(ctx, &s.llm, conversation, wire.Compact{Model: s.request.Model, Params: s.request.Params})
	})
}

// complete knows the commands, the aliases of models, and files.
func (s *session) complete(line string) []string {
	var candidates []string
	switch name, argument, hasArgument := strings.Cut(line, " "); {
	case !hasArgument && strings.HasPrefix(name, "/"):
		for _, command := range slashCommands() {
			candidates = append(candidates, command.name+" ")
		}
	case name == "/model" && s.llm.Settings != nil:
		for _, alias := range slices.Sorted(maps.Keys(s.llm.Settings.Aliases)) {
			candidates = append(candidates, name+" "+alias)
		}
	case name == "/attach":
		dir, start := filepath.Split(argument)
		entries, _ := os.ReadDir(editor.Path(cmp.Or(dir, ".")))
		for _, entry := range entries {
			if start == "" && strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			path := name + " " + dir + entry.Name()
			if entry.IsDir() {
				path += "/"
			}
			candidates = append(candidates, path)
		}
	}
	return slices.DeleteFunc(candidates, func(candidate string) bool { return !strings.HasPrefix(candidate, line) })
}
