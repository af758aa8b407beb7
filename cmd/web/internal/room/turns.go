package room

import (
	"cmp"
	"context"
	"slices"

	"kumi/cmd/web/internal/programs"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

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
	message, err := message.asStored()
	if err != nil {
		return err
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

// questions returns the user's messages.
func (r *Room) questions(ctx context.Context) ([]wire.Stored, error) {
	var story wire.Story
	err := r.opened(ctx, programs.Reader, func(chat *sibling.Coprocess) error { return chat.Do(ctx, "read", nil, &story, nil) })
	return slices.DeleteFunc(story.Messages, func(m wire.Stored) bool { return m.Role != wire.User || m.Notice }), err
}

// Edit takes back the message in file and all that came after it, and sends its attachments with text.
func (r *Room) Edit(ctx context.Context, file, text string) error {
	return r.resend(ctx, file, func(old []wire.Stored) ([]Message, error) {
		message, err := Message{text, old[0].Attachments}.asStored()
		return []Message{message}, err
	})
}

// Retry takes back the same, and sends again all that the user has said from there on.
func (r *Room) Retry(ctx context.Context, file string) error {
	return r.resend(ctx, file, func(old []wire.Stored) (again []Message, _ error) {
		for _, message := range old {
			again = append(again, Message{message.Content, message.Attachments})
		}
		return again, nil
	})
}

func (r *Room) resend(ctx context.Context, file string, inPlaceOf func(old []wire.Stored) ([]Message, error)) error {
	return r.between(ctx, func(workspace string) error {
		questions, err := r.questions(ctx)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(questions, func(m wire.Stored) bool { return slices.Contains(m.Files, file) })
		if at < 0 {
			return exit.Errorf(exit.Usage, "that message is no longer in the conversation")
		}
		messages, err := inPlaceOf(questions[at:])
		if err != nil {
			return err
		}
		ctx := context.WithoutCancel(ctx) // once it is taken back, it must be sent
		if workspace == "" {
			err = r.withChat(ctx, func(chat *sibling.Coprocess) error { return chat.Do(ctx, "rewind", wire.Rewind{File: file}, nil, nil) })
		} else {
			_, err = r.takeBack(ctx, workspace, "rewind", wire.TakeBack{File: file})
		}
		for i := 0; err == nil && i < len(messages); i++ {
			err = r.send(ctx, workspace, messages[i])
		}
		return err
	})
}

// Undone is what came of an undo.
type Undone struct {
	// Question is the one that a plain chat has set aside.
	Question Message `json:"question"`
	// Partly is set if some of an agent's changes stay. The notices name them.
	Partly bool `json:"partly"`
}

// Undo takes back an agent's last changes to files, or a plain chat's last exchange. With redo it takes the last undo back.
func (r *Room) Undo(ctx context.Context, redo bool) (undone Undone, err error) {
	kind := "undo"
	if redo {
		kind = "redo"
	}
	err = r.between(ctx, func(workspace string) error {
		if workspace != "" {
			isWhole, err := r.takeBack(ctx, workspace, kind, wire.TakeBack{})
			undone.Partly = !isWhole
			return err
		}
		if questions, _ := r.questions(ctx); !redo && len(questions) > 0 { // chat says what is wrong
			last := questions[len(questions)-1]
			undone.Question = Message{last.Content, last.Attachments}.loaded()
		}
		return r.runLocked(ctx, nil, kind)
	})
	return undone, err
}

// Assume takes the mode that a page shows where none holds yet, since the settings may have changed after it read them.
func (r *Room) Assume(mode string) {
	if config.CheckMode(mode) == nil {
		r.acting.Lock()
		defer r.acting.Unlock()
		r.change(func(s *state) { s.Mode = cmp.Or(s.Mode, mode) })
	}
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
