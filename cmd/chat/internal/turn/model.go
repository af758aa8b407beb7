package turn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kumi/cmd/chat/internal/store"
	"kumi/lib/wire"
)

// modelKey holds the model that was last asked for by name. It sticks, so that
// a conversation begun on a local model does not go on at another provider.
const modelKey = "model"

// Remembered returns the conversation's model, or "".
func Remembered(conversation *store.Conversation) (string, error) {
	model, err := conversation.Meta(modelKey)
	return *cmp.Or(model, new("")), err
}

// Remember keeps a model with the conversation, unless there is none.
func Remember(conversation *store.Conversation, model string) error {
	if model == "" {
		return nil
	}
	if remembered, err := Remembered(conversation); err != nil || remembered == model {
		return err
	}
	return conversation.SetMeta(modelKey, model)
}

// choose remembers a model's full name, since an alias may change and a short
// name come to match two. A name that is no model's replaces none; but it is
// kept where a question is waiting, which would otherwise go to the default.
func (l *LLM) choose(ctx context.Context, conversation *store.Conversation, name string, waiting bool) error {
	if name == "" {
		return nil
	}
	model, err := l.Resolve(ctx, name)
	if err == nil {
		return Remember(conversation, model.ID)
	}
	if remembered, _ := Remembered(conversation); waiting && remembered == "" {
		return cmp.Or(Remember(conversation, name), err)
	}
	return err
}

func explainModel(err error, model string) error {
	if err == nil || model == "" || !slices.Contains([]wire.Kind{wire.KindConfig, wire.KindAuth, wire.KindOther}, wire.AsFailure(err).Kind) {
		return err
	}
	return fmt.Errorf("%w (this conversation's model is %s; --model changes it)", err, model)
}
