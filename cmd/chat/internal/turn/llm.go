package turn

import (
	"context"

	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// LLM is the llm coprocess, started again if it dies.
type LLM struct {
	// Settings are as they were when llm was started.
	Settings *config.Settings

	process  *sibling.Coprocess
	resolved map[string]wire.Model
	// unknown holds the names that stand for no model, since looking again would ask each provider again.
	unknown map[string]error
}

// Start starts llm, if it is not running, so that it gets ready beside other work.
func (l *LLM) Start() (err error) {
	if l.process != nil && l.process.Ended() {
		l.Close()
	}
	if l.process != nil {
		return nil
	}
	// The settings are read first, so that llm does not repeat what is said of them.
	if l.Settings, err = config.Load(); err != nil {
		return err
	}
	l.resolved, l.unknown = map[string]wire.Model{}, map[string]error{}
	l.process, err = sibling.Start("llm", nil)
	return err
}

// Close ends llm.
func (l *LLM) Close() {
	if l.process != nil {
		_ = l.process.Close()
		l.process = nil
	}
}

// Resolve returns the model that a name stands for, or with none the default.
func (l *LLM) Resolve(ctx context.Context, name string) (model wire.Model, err error) {
	if err := l.Start(); err != nil {
		return model, err
	}
	if model, known := l.resolved[name]; known || l.unknown[name] != nil {
		return model, l.unknown[name]
	}
	var done wire.Resolved
	if err := l.process.Do(ctx, "resolve", wire.Resolve{Model: name}, &done, nil); err != nil {
		if exit.Status(err) == exit.Config {
			l.unknown[name] = err
		}
		return model, err
	}
	model = done.Model
	l.resolved[name], l.resolved[model.ID] = model, model
	return model, nil
}

func (l *LLM) generate(ctx context.Context, turn wire.Turn, messages []wire.JSON, emit rpc.Emit) (answer wire.Answer, err error) {
	body, err := encode(turn, messages)
	if err == nil {
		err = l.process.Do(ctx, "generate", body, &answer, rpc.Relay(emit))
	}
	return answer, err
}

// encode joins messages that are encoded already: passing them through the
// encoder would check the whole history again at every step.
func encode(turn wire.Turn, messages []wire.JSON) (wire.JSON, error) {
	if turn.Media != nil {
		messages = withMedia(messages, *turn.Media)
	}
	turn.Write, turn.Media = false, nil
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
