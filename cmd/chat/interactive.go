package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/urfave/cli/v3"

	"kumi/cmd/chat/internal/store"
	"kumi/cmd/chat/internal/turn"
	"kumi/lib/answer"
	"kumi/lib/attach"
	"kumi/lib/current"
	"kumi/lib/editor"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// interactiveFlags are those of chat with no command.
func interactiveFlags() []cli.Flag {
	flags := append(answerFlags("model", "option", "reasoning", "allow-cut", "show-reasoning", "usage", "raw"), systemFlag(), attach.Flag(),
		&cli.BoolFlag{Name: "continue", Usage: "go on with the current conversation"})
	for _, flag := range flags {
		switch flag := flag.(type) {
		case *cli.BoolFlag:
			flag.Local = true
		case *cli.StringFlag:
			flag.Local = true
		case *cli.StringSliceFlag:
			flag.Local = true
		}
	}
	return flags
}

// refuseStrayFlags keeps chat -m local say from asking another model than the one that was named.
func refuseStrayFlags(ctx context.Context, cmd *cli.Command) (context.Context, error) {
	if cmd.Bool("peek") && !cmd.Bool("rpc") {
		return ctx, tool.Usagef(cmd, "--peek is for --rpc")
	}
	for _, name := range cmd.LocalFlagNames() {
		isInteractive := slices.ContainsFunc(interactiveFlags(), func(flag cli.Flag) bool { return flag.Names()[0] == name })
		if isInteractive && (cmd.Command(cmd.Args().First()) != nil || cmd.Bool("rpc")) {
			return ctx, tool.Usagef(cmd, "--%s here is for chat with no command: put a command's options after it", name)
		}
	}
	return ctx, nil
}

// session is a conversation on the terminal. It opens the directory only for
// the length of a turn, so other programs may work on it in between.
type session struct {
	cmd     *cli.Command
	llm     turn.LLM
	keys    editor.Editor
	request wire.Turn
	// dir is empty until the first question, so that no empty conversation is left behind.
	dir string
	// system, attached and title wait for the next question.
	system   []wire.Message
	attached []wire.Attachment
	title    string
	// undone is what was attached to the question that /undo took back.
	undone []wire.Attachment
	// draft is the start of the next message.
	draft string
}

func interact(ctx context.Context, cmd *cli.Command) (err error) {
	if !term.Watched(os.Stdin) || !term.Is(os.Stdout) || cmd.Bool("json") {
		return fmt.Errorf("%w (chat alone talks only on a terminal)", tool.NoCommand(cmd))
	}
	s := &session{cmd: cmd}
	defer s.llm.Close()
	if err := s.begin(ctx); err != nil {
		return err
	}
	s.keys.History, s.keys.Complete = &editor.History{}, s.complete
	defer s.keys.Release()
	if s.llm.Settings.History {
		s.keys.History = editor.StoredHistory("chat")
	}
	var stop atomic.Pointer[context.CancelCauseFunc]
	stop.Store(new(context.CancelCauseFunc(func(error) {})))
	tool.OnInterrupt(func() { (*stop.Load())(exit.Errorf(exit.Interrupted, "stopped")) })
	for ctx.Err() == nil && !errors.Is(err, io.EOF) {
		var line string
		line, err = s.keys.Read(ctx, s.draft)
		switch s.draft = ""; {
		case errors.Is(err, editor.ErrAbandoned):
			term.Warn("Ctrl-D leaves")
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case err == nil && strings.TrimSpace(line) != "":
			s.keys.History.Add(line)
			step, cancel := context.WithCancelCause(ctx)
			stop.Store(&cancel)
			err = s.report(ctx, s.obey(step, line))
			cancel(nil)
		}
	}
	if s.keys.Release(); s.dir != "" {
		term.Warn("go on with chat -c %s", reference(s.dir))
	}
	return context.Cause(ctx)
}

func (s *session) begin(ctx context.Context) (err error) {
	if s.request, err = turnOf(s.cmd); err != nil {
		return err
	}
	if s.system, err = systemPrompt(s.cmd); err != nil {
		return err
	}
	if s.cmd.IsSet("conversation") || s.cmd.Bool("continue") || os.Getenv("KUMI_CHAT") != "" {
		if s.dir, err = chosen(s.cmd, ""); err != nil {
			return err
		}
	}
	if err := s.llm.Start(); err != nil {
		return err
	}
	if slices.Contains(s.cmd.StringSlice("attach"), "-") {
		return tool.Usagef(s.cmd, "stdin is the terminal, and cannot be attached")
	}
	if s.attached, err = attachments(ctx, s.cmd.StringSlice("attach")...); err != nil {
		return err
	}
	model, err := s.model(ctx)
	if err != nil && (s.dir == "" || s.request.Model != "") {
		return err
	}
	if s.dir != "" {
		if err := cmp.Or(within(s.dir, s.recap), current.Chat.Set(s.dir), s.remember(model)); err != nil {
			return err
		}
	}
	term.Warn("talking to %s; /help lists the commands, and Ctrl-D leaves", model)
	return nil
}

// recap shows the last question and what came of it.
func (s *session) recap(conversation *store.Conversation) error {
	messages, err := conversation.Messages()
	if err != nil || len(messages) == 0 {
		return err
	}
	defer fmt.Fprintln(s.cmd.Writer)
	return printMessages(s.cmd, messages[lastQuestion(messages):])
}

// lastQuestion returns the place of the user's last message, or 0.
func lastQuestion(messages []store.Message) int {
	place := len(messages) - 1
	for place > 0 && messages[place].Role != wire.User {
		place--
	}
	return place
}

// report tells of a failure and goes on, unless it is the user's leaving.
func (s *session) report(ctx context.Context, err error) error {
	if errors.Is(err, errLeave) || ctx.Err() != nil {
		return io.EOF
	}
	if err == nil {
		return nil
	}
	if exit.Status(err) == exit.Config {
		s.llm.Close() // the next one reads the settings and keys again
	}
	term.Warn("%v", err)
	return nil
}

// ask leaves the question in the conversation, or else at the prompt.
func (s *session) ask(ctx context.Context, text string) (err error) {
	s.draft = text
	if err := s.llm.Start(); err != nil {
		return err
	}
	if s.dir == "" {
		if s.dir, err = start(""); err != nil {
			return err
		}
	}
	return s.printTurn(ctx, func(ctx context.Context, conversation *store.Conversation, emit rpc.Emit) (wire.Answer, error) {
		if s.title != "" {
			if err := conversation.SetTitle(s.title); err != nil {
				return wire.Answer{}, err
			}
		}
		question := wire.Message{Role: wire.User, Content: text, Attachments: slices.Concat(s.undone, s.attached)}
		if err := s.llm.Add(ctx, conversation, s.request.Model, append(s.system, question)...); err != nil {
			return wire.Answer{}, err
		}
		s.system, s.undone, s.attached, s.title, s.draft = nil, nil, nil, "", ""
		reply, err := s.llm.Generate(ctx, conversation, s.request, emit)
		if err != nil && ctx.Err() == nil {
			err = fmt.Errorf("%w\n(the question is kept: /retry asks again, and /undo takes it back)", err)
		}
		return reply, err
	})
}

func (s *session) printTurn(ctx context.Context, take func(context.Context, *store.Conversation, rpc.Emit) (wire.Answer, error)) error {
	return s.locked(ctx, func(conversation *store.Conversation) error {
		err := answer.Print(ctx, s.cmd, func(ctx context.Context, emit rpc.Emit) (wire.Answer, error) { return take(ctx, conversation, emit) })
		if err == nil {
			_, err = fmt.Fprintln(s.cmd.Writer)
		}
		return err
	})
}

func (s *session) locked(ctx context.Context, work func(*store.Conversation) error) error {
	if s.dir == "" {
		return errors.New("nothing has been said yet; type a message first")
	}
	return within(s.dir, locked(ctx, work))
}

// reference returns the shortest way to name a conversation to a shell.
func reference(dir string) string {
	if found, err := store.Find(filepath.Base(dir)); err == nil && found == dir {
		dir = filepath.Base(dir)
	}
	if strings.ContainsFunc(dir, func(r rune) bool { return r < '-' || strings.ContainsRune(";<>?[\\]^`{|}~", r) }) {
		return term.ShellWord(dir)
	}
	return dir
}
