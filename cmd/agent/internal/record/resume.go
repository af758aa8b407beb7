package record

import (
	"context"
	"slices"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

func (r *Record) read(ctx context.Context, request wire.Read) ([]wire.Stored, error) {
	var read wire.Story
	err := r.Do(ctx, "read", request, &read, nil)
	return read.Messages, err
}

// lookBack is how many messages Notices reads. One that is further back may as well be repeated.
const lookBack = 200

// Notices returns the text of those that no summary has replaced.
func (r *Record) Notices(ctx context.Context) (string, error) {
	messages, err := r.read(ctx, wire.Read{Last: lookBack})
	var notices strings.Builder
	for _, message := range messages {
		if message.Role == wire.Summary {
			notices.Reset()
		} else if message.Notice {
			notices.WriteString(message.Content)
		}
	}
	return notices.String(), err
}

// Resume returns the conversation's last message if the prompt's turn has begun already, and else nil.
func (r *Record) Resume(ctx context.Context, prompt wire.Prompt) (*wire.Stored, error) {
	var turn Turn
	if len(r.Turns) > 0 {
		turn = r.Turns[len(r.Turns)-1]
	}
	if prompt.Resume {
		return r.resumeLast(ctx, turn)
	}
	if prompt.Key == "" || r.Dir == "" || turn.Key != prompt.Key && r.hasHeard {
		return nil, nil
	}
	messages, err := r.read(ctx, wire.Read{Last: 1})
	if err != nil || len(messages) == 0 {
		return nil, err
	}
	last := &messages[0]
	if turn.Key == prompt.Key {
		return last, nil
	}
	// An agent that was killed may have stored the message, and not yet its turn.
	if last.Role == wire.User && last.Content == prompt.Text && !slices.Contains(last.Files, turn.File) {
		return last, r.begin(ctx, prompt, Turn{File: last.Files[0]})
	}
	return nil, nil
}

// resumeLast also takes up a question that began no turn: one that chat added, or an agent that was then killed.
func (r *Record) resumeLast(ctx context.Context, turn Turn) (*wire.Stored, error) {
	var messages []wire.Stored
	if r.Dir != "" {
		var err error
		if messages, err = r.read(ctx, wire.Read{Last: 1}); err != nil {
			return nil, err
		}
	}
	if len(messages) > 0 {
		last := &messages[0]
		if last.Role == wire.User && !last.Notice && !slices.Contains(last.Files, turn.File) {
			return last, r.begin(ctx, wire.Prompt{Text: last.Content}, Turn{File: last.Files[0]})
		}
		if turn.File != "" {
			return last, nil
		}
	}
	return nil, exit.Errorf(exit.Usage, "this session has no turn to go on with; send a message")
}
