package openai

import (
	"maps"
	"slices"
	"strings"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/wire"
)

// ownPiece is the size from which content is sent from where it lies, not copied.
const ownPiece = 256 << 10

// body is a JSON document in pieces.
type body struct {
	pieces [][]byte
	tail   []byte
}

func (b *body) raw(text string)    { b.tail = append(b.tail, text...) }
func (b *body) string(text string) { b.tail = wire.AppendString(b.tail, text) }

func (b *body) value(encoded wire.JSON) {
	if len(encoded) < ownPiece {
		b.tail = append(b.tail, encoded...)
		return
	}
	b.pieces, b.tail = append(b.pieces, b.tail, encoded), nil
}

func (b *body) member(name string, encoded wire.JSON) {
	b.raw(",")
	b.string(name)
	b.raw(":")
	b.value(encoded)
}

// separate puts a comma before all but the first element of a list.
func (b *body) separate(index int) {
	if index > 0 {
		b.raw(",")
	}
}

func encodeBody(provider string, request backend.Request) ([][]byte, error) {
	size := 2 << 10
	for _, message := range request.Messages {
		size += 256 + min(len(message.Content), ownPiece)
	}
	b := &body{tail: make([]byte, 0, size)}
	b.raw(`{"model":`)
	b.string(request.Model)
	b.raw(`,"stream":true`)
	params := paramsFor(provider, request.Params)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if params[name].Kind() != 'n' { // null takes a default away
			b.member(name, params[name])
		}
	}
	if len(request.Tools) > 0 {
		b.tools(request.Tools)
	}
	b.raw(`,"messages":[`)
	for i, message := range request.Messages {
		b.separate(i)
		if err := b.message(provider, message); err != nil {
			return nil, err
		}
	}
	b.raw("]}")
	return append(b.pieces, b.tail), nil
}

func paramsFor(provider string, given map[string]wire.JSON) map[string]wire.JSON {
	params := map[string]wire.JSON{}
	if provider != "mistral" { // which refuses it, and sends usage unasked
		params["stream_options"] = wire.JSON(`{"include_usage":true}`)
	}
	maps.Copy(params, given)
	if limit, set := params["max_tokens"]; set && provider == "openai" {
		return renamedLimit(params, limit)
	}
	return params
}

// amended returns params without what a server has complained of, where that
// changes nothing that the user asked for; or nil.
func amended(params map[string]wire.JSON, complaint string) map[string]wire.JSON {
	if limit, set := params["max_tokens"]; set && strings.Contains(complaint, "max_completion_tokens") {
		return renamedLimit(params, limit)
	}
	if params["stream_options"] == nil && strings.Contains(complaint, "stream_options") {
		without := map[string]wire.JSON{"stream_options": wire.JSON("null")}
		maps.Copy(without, params)
		return without
	}
	return nil
}

// renamedLimit gives the token limit the only name that OpenAI's reasoning models take.
func renamedLimit(params map[string]wire.JSON, limit wire.JSON) map[string]wire.JSON {
	params = maps.Clone(params)
	delete(params, "max_tokens")
	params["max_completion_tokens"] = limit
	return params
}

func (b *body) tools(tools []wire.ToolSpec) {
	b.raw(`,"tools":[`)
	for i, tool := range tools {
		b.separate(i)
		b.raw(`{"type":"function","function":{"name":`)
		b.string(tool.Name)
		b.member("description", wire.String(tool.Description))
		if len(tool.Parameters) > 0 {
			b.member("parameters", tool.Parameters)
		}
		b.raw("}}")
	}
	b.raw("]")
}

func (b *body) message(provider string, message backend.Message) error {
	b.raw(`{"role":`)
	b.string(message.Role)
	if len(message.Attachments) == 0 {
		b.member("content", message.Content)
	} else if err := b.parts(message); err != nil {
		return err
	}
	if message.ToolCallID != "" {
		b.member("tool_call_id", wire.String(message.ToolCallID))
	}
	var kept opaque
	if message.Opaque != nil {
		if err := wire.Decode(message.Opaque.Data, &kept); err != nil {
			return wire.Failf(wire.KindOther, "a message's opaque block is damaged: %v; remove it", err)
		}
	}
	if len(kept.ReasoningDetails) > 0 {
		details, err := wire.Encode(kept.ReasoningDetails)
		if err != nil {
			return err
		}
		b.member("reasoning_details", details)
	}
	if len(message.ToolCalls) > 0 {
		// These two refuse a turn of calls without the field; groq refuses one with it.
		if provider == "deepseek" || provider == "moonshot" {
			kept.ReasoningField = "reasoning_content"
		}
		if kept.ReasoningField != "" {
			b.member(kept.ReasoningField, wire.String(message.Reasoning))
		}
		b.calls(message.ToolCalls, kept.ExtraContent)
	}
	b.raw("}")
	return nil
}

func (b *body) calls(calls []wire.ToolCall, extra []wire.JSON) {
	b.raw(`,"tool_calls":[`)
	for i, call := range calls {
		b.separate(i)
		b.raw(`{"type":"function","id":`)
		b.string(call.ID)
		b.raw(`,"function":{"name":`)
		b.string(call.Name)
		b.raw(`,"arguments":`)
		b.string(call.Arguments)
		b.raw("}")
		if i < len(extra) && extra[i].Kind() == '{' {
			b.member("extra_content", extra[i])
		}
		b.raw("}")
	}
	b.raw("]")
}
