package main

import (
	"cmp"
	"context"

	"kumi/cmd/chat/internal/store"
	"kumi/cmd/chat/internal/turn"
	"kumi/lib/term"
)

// namedModel returns the model that was named here or that the conversation remembers, or "".
func (s *session) namedModel() (name string, err error) {
	if name = s.request.Model; name == "" && s.dir != "" {
		err = within(s.dir, func(conversation *store.Conversation) (err error) {
			name, err = turn.Remembered(conversation)
			return err
		})
	}
	return name, err
}

// model returns the full name of the model that the next question goes to.
func (s *session) model(ctx context.Context) (string, error) {
	name, err := s.namedModel()
	if err != nil {
		return "", err
	}
	model, err := s.llm.Resolve(ctx, name)
	return cmp.Or(model.ID, name, "no model yet"), err
}

func (s *session) setModel(ctx context.Context, name string) error {
	earlier := s.request.Model
	s.request.Model = cmp.Or(name, earlier)
	model, err := s.model(ctx)
	if err == nil {
		err = s.remember(model)
	}
	if err != nil {
		s.request.Model = earlier
		return err
	}
	term.Warn("talking to %s", model)
	return nil
}

// remember keeps a model that was named here at once, since the next question may come from another run or a fork.
func (s *session) remember(model string) error {
	if s.dir == "" || s.request.Model == "" {
		return nil
	}
	return within(s.dir, func(conversation *store.Conversation) error { return turn.Remember(conversation, model) })
}
