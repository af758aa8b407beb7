package tasks

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Model is how every solver's requests are answered.
type Model struct {
	LLM       *rpc.Client
	Name      string
	Params    map[string]wire.JSON
	Reasoning string
}

var errSteps = errors.New("step limit")

// gateway is one solver's provider. It hands each request to llm, so that all solvers get
// the same model and options, are counted alike, and hold no key.
type gateway struct {
	model    Model
	maxSteps int
	stop     context.CancelCauseFunc

	steps int
	usage wire.Usage
	// transcript is the last request, and its answer.
	transcript []wire.Message
	// signed has, by the id of its first call, what a provider needs back with an answer.
	signed map[string]*wire.Opaque
	// fault is a failure to reach the model, after which a result would say nothing of the solver.
	fault error
}

func (g *gateway) serve(w http.ResponseWriter, r *http.Request, body []byte) {
	if g.steps == g.maxSteps {
		g.stop(errSteps)
		writeRefusal(w, "", errSteps.Error())
		return
	}
	g.steps++
	request := gjson.ParseBytes(body)
	answer, used, err := g.ask(r.Context(), request)
	g.usage = g.usage.Plus(used)
	if err == nil {
		writeAnswer(w, answer, used, request.Get("stream").Bool())
		return
	}
	switch failure := wire.AsFailure(err); {
	case r.Context().Err() != nil:
	case failure.Kind == wire.KindOverflow:
		writeRefusal(w, "context_length_exceeded", "the maximum context length is exceeded: "+failure.Text)
	case used.InputTokens > 0 && failure.Message != nil:
		// The model did answer. What to do with an answer that is empty or cut off is for the solver to decide.
		answer = wire.Answer{Message: *failure.Message, Finish: wire.FinishStop}
		if failure.Kind == wire.KindLength {
			answer.Finish = wire.FinishLength
		}
		g.transcript = append(g.transcript, answer.Message)
		writeAnswer(w, answer, used, request.Get("stream").Bool())
	default:
		g.fault = err
		g.stop(err)
	}
}

func (g *gateway) ask(ctx context.Context, request gjson.Result) (answer wire.Answer, used wire.Usage, err error) {
	messages, tools := readRequest(request)
	g.transcript = slices.Clone(messages)
	for i, message := range messages {
		if len(message.ToolCalls) > 0 {
			messages[i].Opaque = g.signed[message.ToolCalls[0].ID]
		}
	}
	err = g.model.LLM.Do(ctx, "generate", wire.Generate[wire.Message]{
		Model: g.model.Name, Messages: messages, Tools: tools, Params: g.model.Params, Reasoning: g.model.Reasoning, AllowCut: true,
	}, &answer, func(event rpc.Line) error {
		if event.Type == "usage" {
			return event.Decode(&used)
		}
		return nil
	})
	if err != nil {
		return answer, used, err
	}
	if calls := answer.Message.ToolCalls; len(calls) > 0 {
		g.signed[calls[0].ID] = answer.Message.Opaque
	}
	g.transcript = append(g.transcript, answer.Message)
	return answer, used, nil
}
