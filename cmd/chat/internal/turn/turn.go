// Package turn has llm answer a conversation, and stores what came of it.
package turn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kumi/cmd/chat/internal/store"
	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// modelKey holds the model that was last asked for by name. It sticks, so that
// a conversation begun on a local model does not go on at another provider.
const modelKey = "model"

// LLM is the llm coprocess, started again if it dies.
type LLM struct{ process *sibling.Coprocess }

// Start starts llm, if it is not running, so that it gets ready beside other work.
func (l *LLM) Start() (err error) {
	if l.process != nil && l.process.Ended() {
		l.Close()
	}
	if l.process == nil {
		l.process, err = sibling.Start("llm", nil)
	}
	return err
}

// Close ends llm.
func (l *LLM) Close() {
	if l.process != nil {
		_ = l.process.Close()
		l.process = nil
	}
}

// Generate streams an answer to the conversation.
func (l *LLM) Generate(ctx context.Context, conversation *store.Conversation, turn wire.Turn, emit rpc.Emit) (answer wire.Answer, err error) {
	if err := l.Start(); err != nil {
		return answer, err
	}
	if turn.Model == "" {
		var remembered *string
		if remembered, err = conversation.Meta(modelKey); err != nil {
			return answer, err
		}
		if remembered != nil {
			turn.Model = *remembered
			defer func() { err = explainModel(err, turn.Model) }()
		}
	}
	origin := store.Origin{}
	if origin.Request, err = conversation.Request(turn.Tools); err != nil {
		return answer, err
	}
	body, err := encode(turn, origin.Request.Messages)
	if err != nil {
		return answer, err
	}
	var shown partial
	err = l.process.Do(ctx, "generate", body, &answer, rpc.Relay(func(kind string, body any) error {
		if usage, ok := body.(wire.Usage); ok {
			origin.Usage = &usage
		}
		shown.add(kind, body)
		return emit(kind, body)
	}))
	if !turn.Write {
		return answer, err
	}
	message := answer.Message
	origin.Model, origin.Cut = answer.Model, answer.Finish == wire.FinishLength
	if answer.Finish == "" {
		message, origin.Cut = shown.message(), true
	}
	if answer.Finish != "" || message.Content+message.Reasoning != "" {
		if _, storeErr := conversation.AddAnswer(message, origin); storeErr != nil {
			return answer, errors.Join(storeErr, err)
		}
	}
	return answer, err
}

// Remember keeps the model that a turn names. Call it before the question is
// stored, so that no failure or kill leaves the question to the default model.
func Remember(conversation *store.Conversation, model string) error {
	if model == "" {
		return nil
	}
	remembered, err := conversation.Meta(modelKey)
	if err != nil || remembered != nil && *remembered == model {
		return err
	}
	return conversation.SetMeta(modelKey, model)
}

func explainModel(err error, model string) error {
	if err == nil || !slices.Contains([]wire.Kind{wire.KindConfig, wire.KindAuth, wire.KindOther}, wire.AsFailure(err).Kind) {
		return err
	}
	return fmt.Errorf("%w (this conversation's model is %s; --model changes it)", err, model)
}

// encode joins messages that are encoded already: passing them through the
// encoder would check the whole history again at every step.
func encode(turn wire.Turn, messages []wire.JSON) (wire.JSON, error) {
	turn.Write = false
	head, err := wire.Encode(turn)
	if err != nil {
		return nil, err
	}
	size := len(head) + 32
	for _, message := range messages {
		size += len(message) + 1
	}
	body := append(make([]byte, 0, size), head[:len(head)-1]...)
	if len(body) > 1 {
		body = append(body, ',')
	}
	body = append(body, `"messages":[`...)
	for _, message := range messages {
		body = append(append(body, message...), ',')
	}
	return append(body[:len(body)-1], "]}"...), nil
}
