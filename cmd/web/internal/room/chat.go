package room

import (
	"cmp"
	"context"
	"time"

	"kumi/cmd/web/internal/programs"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// converse has a plain chat answer a message, or with none, give its last answer again. It needs acting.
// Each turn has its own chat, so that between two a terminal may have the conversation.
func (r *Room) converse(message *Message) {
	earlier, ended := r.line, make(chan struct{})
	r.line = ended
	r.launch(message, time.Now(), func(ctx context.Context) (err error) {
		if earlier != nil {
			select {
			case <-earlier:
			case <-ctx.Done():
			}
		}
		if ctx.Err() == nil {
			err = r.withChat(ctx, func(chat *sibling.Coprocess) error { return r.generate(ctx, chat, message) })
			if r.change((*state).endDraft); err != nil && ctx.Err() == nil {
				r.Stop() // what waits was typed for an answer that has not come
			}
		} else {
			err = ctx.Err()
		}
		go func() {
			if earlier != nil {
				<-earlier
			}
			close(ended)
		}()
		return err
	})
}

func (r *Room) generate(ctx context.Context, chat *sibling.Coprocess, message *Message) error {
	turn := wire.Turn{Model: r.Live().Model, Write: true}
	r.change(func(s *state) { s.Replacing = message == nil })
	if message == nil {
		return chat.Do(ctx, "retry", turn, nil, r.hear)
	}
	if err := chat.Do(ctx, "add", wire.Add{Message: wire.Message{Role: wire.User, Content: message.Text, Attachments: message.Attachments}}, nil, nil); err != nil {
		return err
	}
	return chat.Do(ctx, "generate", turn, nil, r.hear)
}

// withChat holds the conversation's lock, and fails if another program has it.
func (r *Room) withChat(ctx context.Context, use func(*sibling.Coprocess) error) error {
	return r.opened(ctx, programs.Coprocess{Name: "chat", Dir: r.hub.dir, Stderr: programs.Lines(r.warn)}, use)
}

func (r *Room) opened(ctx context.Context, program programs.Coprocess, use func(*sibling.Coprocess) error) error {
	chat, err := program.Start()
	if err != nil {
		return err
	}
	if err = chat.Do(ctx, "open", wire.Open{Conversation: r.Name}, nil, nil); err == nil {
		err = use(chat)
	}
	return cmp.Or(err, chat.Close())
}

// Value returns what chat keeps under a key in the conversation that it has open, or "".
func Value(ctx context.Context, chat *sibling.Coprocess, key string) (string, error) {
	var meta wire.Meta
	err := chat.Do(ctx, "meta", wire.Meta{Key: key}, &meta, nil)
	return *cmp.Or(meta.Value, new("")), err
}
