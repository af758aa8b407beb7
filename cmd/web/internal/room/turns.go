package room

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kumi/cmd/web/internal/programs"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// Message is what a user sends.
type Message struct {
	Text        string            `json:"text"`
	Attachments []wire.Attachment `json:"attachments"`
}

func (m Message) names() (names []string) {
	for _, attachment := range m.Attachments {
		names = append(names, attachment.Name)
	}
	return names
}

// workspace returns an agent's, or "" for a plain chat.
func (r *Room) workspace(ctx context.Context) (workspace string, err error) {
	var parent string
	err = r.opened(ctx, programs.Reader, func(chat *sibling.Coprocess) (err error) {
		if workspace, err = Value(ctx, chat, wire.WorkspaceKey); err == nil {
			parent, err = Value(ctx, chat, wire.ParentKey)
		}
		return err
	})
	if parent != "" && workspace == "" {
		return "", exit.Errorf(exit.Usage, "a subagent takes its orders from its parent; write in that session")
	}
	return workspace, err
}

// between does what must find no turn under way, and starts with a clean slate.
func (r *Room) between(ctx context.Context, act func(workspace string) error) error {
	return r.whenIdle(func() error {
		workspace, err := r.workspace(ctx)
		if err != nil {
			return err
		}
		r.change(func(s *state) { s.Notices, s.Failure = nil, nil })
		return act(workspace)
	})
}

// Send starts a turn, or during one, queues the message. After an error it has not been sent.
func (r *Room) Send(ctx context.Context, message Message) error {
	if message.Text = strings.TrimRight(message.Text, "\r\n"); strings.TrimSpace(message.Text) == "" && len(message.Attachments) == 0 {
		return exit.Errorf(exit.Usage, "the message is empty")
	}
	if slices.ContainsFunc(message.Attachments, func(a wire.Attachment) bool { return a.Path+a.URL != "" }) {
		return exit.Errorf(exit.Usage, "an attachment must be data, and not a path or an address")
	}
	r.acting.Lock()
	defer r.acting.Unlock()
	workspace, err := r.workspace(ctx)
	if err != nil {
		return err
	}
	r.change(func(s *state) {
		if !s.Running {
			s.Notices = nil
		}
	})
	return r.send(ctx, workspace, message)
}

func (r *Room) send(ctx context.Context, workspace string, message Message) error {
	if workspace == "" {
		r.converse(&message)
		return nil
	}
	err := r.wake(ctx, workspace)
	if err == nil {
		r.prompt(&message, wire.Prompt{Text: message.Text, Attachments: message.Attachments})
	}
	return err
}

// Resume goes on with an agent's last turn, or asks for a plain chat's last answer again.
func (r *Room) Resume(ctx context.Context) error {
	return r.between(ctx, func(workspace string) error {
		if workspace == "" {
			r.converse(nil)
			return nil
		}
		err := r.wake(ctx, workspace)
		if err == nil {
			r.prompt(nil, wire.Prompt{Resume: true})
		}
		return err
	})
}

// Resend takes back the message in file and all that came of it, and sends it again with its attachments, and with text if there is one.
func (r *Room) Resend(ctx context.Context, file, text string) error {
	return r.between(ctx, func(workspace string) error {
		var story wire.Story
		if err := r.opened(ctx, programs.Reader, func(chat *sibling.Coprocess) error { return chat.Do(ctx, "read", nil, &story, nil) }); err != nil {
			return err
		}
		at := slices.IndexFunc(story.Messages, func(m wire.Stored) bool { return m.Role == wire.User && slices.Contains(m.Files, file) })
		if at < 0 {
			return exit.Errorf(exit.Usage, "that message is no longer in the conversation")
		}
		ctx := context.WithoutCancel(ctx) // once it is taken back, it must be sent
		var err error
		if workspace == "" {
			err = r.withChat(ctx, func(chat *sibling.Coprocess) error { return chat.Do(ctx, "rewind", wire.Rewind{File: file}, nil, nil) })
		} else {
			err = r.takeBack(ctx, workspace, "rewind", wire.TakeBack{File: file})
		}
		if err != nil {
			return err
		}
		old := story.Messages[at]
		return r.send(ctx, workspace, Message{Text: cmp.Or(strings.TrimRight(text, " \r\n"), old.Content), Attachments: old.Attachments})
	})
}

// Undo takes back an agent's last changes to files, or a plain chat's last exchange. With redo it takes the last undo back.
func (r *Room) Undo(ctx context.Context, redo bool) error {
	kind := "undo"
	if redo {
		kind = "redo"
	}
	return r.between(ctx, func(workspace string) error {
		if workspace == "" {
			return r.runLocked(ctx, nil, kind)
		}
		return r.takeBack(ctx, workspace, kind, wire.TakeBack{})
	})
}

// Choose sets the model or the mode, which hold from the next step.
func (r *Room) Choose(ctx context.Context, model, mode string) error {
	if mode != "" && config.CheckMode(mode) != nil {
		return exit.Errorf(exit.Usage, "the mode %w", config.CheckMode(mode))
	}
	r.acting.Lock()
	defer r.acting.Unlock()
	if r.agent != nil {
		var session wire.Session
		err := r.agent.Do(ctx, "set", wire.Set{Model: model, Mode: mode}, &session, nil)
		if err == nil {
			r.change(func(s *state) { s.describe(session) })
		}
		return err
	}
	r.change(func(s *state) { s.Model, s.Mode = cmp.Or(model, s.Model), cmp.Or(mode, s.Mode) })
	return nil
}
