// Package backend says what llm asks of a way to reach a model.
//
// A backend makes one attempt and reports what happened. Whether that was a
// whole answer, and whether to try again, is the engine's to judge.
package backend

import (
	"context"
	"errors"
	"slices"
	"strings"

	"kumi/lib/wire"
)

// Message keeps its content encoded, since nearly all of it is only passed on.
type Message = wire.MessageOf[wire.JSON]

// Request is one request for an answer. Its Model is the provider's own name.
type Request = wire.Generate[Message]

// Service is all that one provider offers.
type Service interface {
	Backend
	// Count returns how many tokens the request's input is, or ErrNoCounter.
	Count(ctx context.Context, request Request) (int, error)
	// Embed returns one vector for each text, and the usage if it was reported.
	Embed(ctx context.Context, request wire.Embed) ([]wire.JSON, *wire.Usage, error)
	Models(ctx context.Context) ([]wire.Model, error)
}

// Backend gets answers from one provider.
type Backend interface {
	Generate(ctx context.Context, request Request, stream Stream) (Result, error)
}

// Stream takes an answer as it arrives. Each call says that work goes on, so a keep-alive makes none.
type Stream func(Delta) error

// Delta is the next piece of an answer. Its reasoning comes before its text.
type Delta struct {
	Reasoning, Text string
	// Held is how many bytes have arrived that are kept for the Result, such as a call's arguments.
	Held int
}

// Result is what is known only once an answer has ended.
type Result struct {
	Calls  []wire.ToolCall
	Opaque *wire.Opaque
	// Cut is set if the token limit ended the answer.
	Cut   bool
	Usage *wire.Usage
}

// ErrNoTools means that the model's API would refuse or ignore tools.
var ErrNoTools = errors.New("the model does not support tools")

// ErrNoCounter means that the provider's API has no way to count tokens.
var ErrNoCounter = errors.New("it has no token counter")

// noToolsSigns are the words of Ollama, OpenRouter, Bedrock, vLLM and Groq for ErrNoTools.
var noToolsSigns = []string{"does not support tools", "support tool use", "--enable-auto-tool-choice", "tool calling` is not supported"}

// LacksTools reports whether err says that a model takes no tools.
func LacksTools(err error) bool {
	return err != nil && slices.ContainsFunc(noToolsSigns, func(sign string) bool { return strings.Contains(err.Error(), sign) })
}
