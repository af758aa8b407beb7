// Package turn has llm answer a conversation, keeps that within the model's
// context, and stores what came of it.
package turn

import (
	"context"
	"errors"
	"fmt"

	"kumi/cmd/chat/internal/store"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Add stores messages for a model to answer. It needs the lock. The model goes
// first, so that no failure or kill leaves a question to the default one.
func (l *LLM) Add(ctx context.Context, conversation *store.Conversation, model string, messages ...wire.Message) error {
	if err := l.choose(ctx, conversation, model, len(messages) == 0); err != nil {
		return err
	}
	for _, message := range messages {
		if _, err := conversation.Add(message); err != nil {
			return err
		}
	}
	return nil
}

// Generate streams an answer to the conversation. To write, it needs the lock.
func (l *LLM) Generate(ctx context.Context, conversation *store.Conversation, turn wire.Turn, emit rpc.Emit) (wire.Answer, error) {
	if turn.Write {
		if err := l.Add(ctx, conversation, turn.Model); err != nil {
			return wire.Answer{}, err
		}
	}
	got, err := l.answer(ctx, conversation, turn, emit)
	if turn.Write {
		err = errors.Join(got.store(conversation), err)
	}
	return got.Answer, err
}

// Retry asks for the last answer again, and sets the old one aside once the new one is whole. It needs the lock.
func (l *LLM) Retry(ctx context.Context, conversation *store.Conversation, turn wire.Turn, emit rpc.Emit) (wire.Answer, error) {
	old, whole, err := conversation.Withhold()
	if err != nil {
		return wire.Answer{}, err
	}
	defer conversation.Readmit()
	turn.Write = true
	if !whole { // there is nothing that a failure could spoil
		answer, err := l.Generate(ctx, conversation, turn, emit)
		if err != nil {
			return answer, err
		}
		return answer, conversation.SetAside(old)
	}
	got, err := l.answer(ctx, conversation, turn, emit)
	if err != nil {
		return got.Answer, fmt.Errorf("%w (the earlier answer stays)", err)
	}
	if err := errors.Join(l.choose(ctx, conversation, turn.Model, false), got.store(conversation)); err != nil {
		return got.Answer, err
	}
	return got.Answer, conversation.SetAside(old)
}

// reply is an answer, or as much as arrived of one.
type reply struct {
	wire.Answer
	origin store.Origin
	shown  partial
}

func (r *reply) store(conversation *store.Conversation) error {
	message := r.Message
	r.origin.Model, r.origin.Cut = r.Model, r.Finish == wire.FinishLength
	if r.Finish == "" {
		if message, r.origin.Cut = r.shown.message(), true; message.Content+message.Reasoning == "" {
			return nil
		}
	}
	_, err := conversation.AddAnswer(message, r.origin)
	return err
}

// answer compacts the conversation if it is near the model's limit or turns out to be past it.
func (l *LLM) answer(ctx context.Context, conversation *store.Conversation, turn wire.Turn, emit rpc.Emit) (got *reply, err error) {
	got = &reply{}
	c, err := l.newCompactor(conversation, turn, emit)
	if err != nil {
		return got, err
	}
	defer conversation.Withdraw()
	if turn.Model == "" {
		defer func() { err = explainModel(err, c.turn.Model) }()
	}
	// A summary that cannot be stored would be paid for at every call, so it waits for an overflow.
	if turn.Write {
		if err := c.ifNearLimit(ctx); err != nil {
			return got, err
		}
	}
	for overflows := 1; ; overflows++ {
		got = &reply{origin: store.Origin{Request: c.request}}
		got.Answer, err = l.generate(ctx, c.turn, c.request.Messages, func(kind string, body any) error {
			if usage, ok := body.(wire.Usage); ok {
				got.origin.Usage = &usage
			}
			got.shown.add(kind, body)
			if kind == "text" || kind == "reasoning" {
				if err := c.commit(); err != nil {
					return err
				}
			}
			return emit(kind, body)
		})
		if !wire.IsOverflow(err) || got.shown.text.Len()+got.shown.reasoning.Len() > 0 {
			return got, errors.Join(err, c.commit())
		}
		if err := c.afterOverflow(ctx, err, overflows); err != nil {
			return got, err
		}
	}
}
