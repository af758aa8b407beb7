package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// attempt is one try at an answer.
type attempt struct {
	engine *Engine
	call   *Call
	emit   rpc.Emit

	text, reasoning strings.Builder
	size            int
	// emitErr is the reader's failure, such as a closed pipe, and not the provider's.
	emitErr error
}

func (a *attempt) run(ctx context.Context, via backend.Backend) (wire.Answer, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := a.engine.idleTimeout()
	idle := time.AfterFunc(patience, func() { cancel(a.engine.timedOut()) })
	defer idle.Stop()
	var sent delivery
	result, err := via.Generate(sent.watch(ctx), a.call.Request, func(delta backend.Delta) error {
		idle.Stop() // a slow reader is no fault of the provider's
		defer idle.Reset(patience)
		return a.take(delta)
	})
	if result.Usage != nil || a.size > 0 || sent.billed(ctx, err) {
		_ = a.engine.account(a.call.Model, result.Usage, a.estimate, a.send) // send keeps its failure
	}
	if err == nil {
		err = a.judge(result)
	}
	answer := wire.Answer{Message: a.message(), Finish: wire.FinishStop, Model: a.call.Model.ID}
	if err == nil && a.call.schema != nil {
		err = a.release(&answer.Message, len(result.Calls) > 0)
	}
	if err != nil {
		return wire.Answer{}, err
	}
	answer.Message.Opaque, answer.Message.ToolCalls = result.Opaque, completed(result.Calls)
	for _, call := range answer.Message.ToolCalls {
		answer.Finish = wire.FinishToolCalls
		_ = a.send("tool_call", wire.Called{Call: call})
	}
	if result.Cut {
		answer.Finish = wire.FinishLength
	}
	return answer, a.emitErr
}

func (a *attempt) take(delta backend.Delta) error {
	if a.size += len(delta.Reasoning) + len(delta.Text) + delta.Held; a.size > wire.MaxPrompt {
		return wire.AnswerTooLong()
	}
	if delta.Reasoning != "" {
		a.reasoning.WriteString(delta.Reasoning)
		_ = a.send("reasoning", wire.Text{Text: delta.Reasoning})
	}
	if delta.Text != "" {
		a.text.WriteString(delta.Text)
		if a.call.schema == nil {
			_ = a.send("text", wire.Text{Text: delta.Text})
		}
	}
	return a.emitErr
}

// printed reports whether text has gone to the reader. Under a schema it is held back.
func (a *attempt) printed() bool { return a.call.schema == nil && a.text.Len() > 0 }

// release sends the text that was held back for the schema's check. Words beside a call are not the answer yet.
func (a *attempt) release(message *wire.Message, calling bool) (err error) {
	if !calling {
		if message.Content, err = a.call.schema.Check(message.Content); err != nil {
			return wire.Failf(wire.KindOther, "%v (it begins %.120q); ask again, or choose a model that follows schemas", err, a.text.String())
		}
	}
	if message.Content == "" {
		return nil
	}
	return a.send("text", wire.Text{Text: message.Content})
}

func (a *attempt) estimate() wire.Usage {
	var texts []wire.JSON
	input := 0
	for _, tool := range a.call.Request.Tools {
		texts = append(texts, wire.JSON(tool.Description), tool.Parameters)
	}
	for _, message := range a.call.Request.Messages {
		texts, input = append(texts, message.Content), input+perMessage+perAttachment*len(message.Attachments)
		for _, call := range message.ToolCalls {
			texts = append(texts, wire.JSON(call.Arguments))
		}
	}
	return wire.Usage{InputTokens: input + glance(texts...), OutputTokens: glance(a.reasoning.String(), a.text.String())}
}

func (a *attempt) send(kind string, body any) error {
	if a.emitErr == nil {
		a.emitErr = a.emit(kind, body)
	}
	return a.emitErr
}

// judge says whether a stream that ended properly holds a whole answer.
func (a *attempt) judge(result backend.Result) error {
	empty := strings.TrimSpace(a.text.String()) == ""
	if !result.Cut {
		if empty && len(result.Calls) == 0 {
			return wire.Failf(wire.KindOther, "the answer is empty; ask again, or reword the prompt")
		}
		return nil
	}
	limit := "the token limit"
	if result.Usage != nil && result.Usage.OutputTokens > 0 {
		limit += fmt.Sprintf(" (%d tokens)", result.Usage.OutputTokens)
	}
	switch {
	case len(result.Calls) > 0: // half a command must never run, whatever the flags say
		return wire.Failf(wire.KindLength, "a tool call was cut off at %s; raise it with -o max_tokens=N", limit)
	case empty:
		return wire.Failf(wire.KindLength, "%s was reached before any answer; raise it with -o max_tokens=N", limit)
	case a.call.schema != nil:
		return wire.Failf(wire.KindLength, "the JSON was cut off at %s; raise it with -o max_tokens=N", limit)
	case !a.call.Request.AllowCut:
		return wire.Failf(wire.KindLength, "the answer was cut off at %s; raise it with -o max_tokens=N, or accept it with --allow-cut", limit)
	}
	return nil
}

func (a *attempt) message() wire.Message {
	return wire.Message{Role: wire.Assistant, Content: a.text.String(), Reasoning: a.reasoning.String()}
}

func (a *attempt) partial() *wire.Message { return new(a.message()) }

// completed gives each call an id of its own, and arguments.
func completed(calls []wire.ToolCall) []wire.ToolCall {
	taken := map[string]bool{"": true}
	for i := range calls {
		call := &calls[i]
		if taken[call.ID] {
			call.ID = wire.NewCallID()
		}
		taken[call.ID] = true
		if strings.TrimSpace(call.Arguments) == "" {
			call.Arguments = "{}"
		}
	}
	return calls
}
