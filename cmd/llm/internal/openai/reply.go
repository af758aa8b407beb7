package openai

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/httpapi"
	"kumi/lib/wire"
)

// opaque is what some providers need back with the message that they sent.
type opaque struct {
	ReasoningField   string      `json:"reasoning_field,omitzero"`
	ReasoningDetails []wire.JSON `json:"reasoning_details,omitempty"`
	// ExtraContent has one entry for each call.
	ExtraContent []wire.JSON `json:"extra_content,omitempty"`
	// Items is the output of the Responses API, which only Model can read back.
	Items []wire.JSON `json:"items,omitempty"`
	Model string      `json:"model,omitzero"`
}

// reply gathers one response of the chat API.
type reply struct {
	pending
	provider string
	template httpapi.Template

	calls   calls
	kept    opaque
	refusal string
	finish  string
	usage   *wire.Usage
}

// read consumes the response up to its end marker.
func (r *reply) read(ctx context.Context, body io.Reader) error {
	err := r.readEvents(ctx, httpapi.NewEvents(body, r.flush))
	return cmp.Or(r.flush(), err)
}

func (r *reply) readEvents(ctx context.Context, source *httpapi.Events) error {
	for seen := false; ; seen = true {
		data, isError, err := source.Next()
		switch {
		case isError:
			return httpapi.Reported(0, cmp.Or(string(data), "no reason was given"))
		case string(data) == "[DONE]":
			return r.absorbStray(string(source.Stray), true)
		case len(data) > 0 && (err == nil || gjson.ValidBytes(data)):
			if err := r.absorb(data); err != nil {
				return err
			}
		}
		if err == nil {
			continue
		}
		if errors.Is(err, httpapi.ErrEventTooLong) {
			return err
		}
		if errors.Is(err, io.EOF) {
			if strayErr := r.absorbStray(string(source.Stray), seen || len(data) > 0); strayErr != nil {
				return strayErr
			}
			err = nil
		}
		if r.finish != "" {
			return nil // the finish reason vouches for the text; only usage can be missing
		}
		return httpapi.Broken(ctx, err)
	}
}

func (r *reply) absorbStray(stray string, amidEvents bool) error {
	switch {
	case gjson.Valid(stray):
		return r.absorb([]byte(stray))
	case r.finish != "" || len(stray) <= len("data\n"):
		return nil
	case amidEvents:
		return httpapi.Reported(0, stray)
	default:
		return notThisAPI()
	}
}

// absorb takes in one chunk. One that cannot be read is an error, since
// skipping it would leave a hole in the answer.
func (r *reply) absorb(data []byte) error {
	data = httpapi.WithoutPadding(data)
	var matched bool
	if r.text, matched = r.template.AppendText(r.text, data); matched {
		return nil
	}
	if !gjson.ValidBytes(data) {
		return notJSON()
	}
	var failure error
	var content gjson.Result
	onlyText := true
	chunk := gjson.ParseBytes(data)
	for key, value := range chunk.ForEach {
		if value.Type == gjson.Null {
			continue
		}
		switch key.Str {
		case "choices":
			for _, choice := range value.ForEach {
				var plain bool
				content, plain = r.absorbChoice(choice)
				onlyText = onlyText && plain && choice.Index == value.Index+1
			}
		case "usage":
			r.usage, onlyText = usageOf(value), false
		case "error", "object":
			if key.Str == "error" || value.Str == "error" {
				failure = httpapi.Reported(0, chunk.Raw)
			}
		case "x_groq":
			if onlyText = false; value.Get("error").String() != "" {
				failure = httpapi.Reported(0, value.Raw)
			} else if usage := value.Get("usage"); usage.IsObject() {
				r.usage = usageOf(usage)
			}
		}
	}
	if onlyText && content.Type == gjson.String {
		r.template = httpapi.TemplateOf(chunk.Raw, content)
	}
	return failure
}

// absorbChoice returns the choice's content, and whether it held nothing else.
func (r *reply) absorbChoice(choice gjson.Result) (content gjson.Result, onlyText bool) {
	onlyText = true
	for key, value := range choice.ForEach {
		switch {
		case key.Str == "finish_reason" && value.Str != "":
			if onlyText = false; isWhole(r.finish) { // a later "stop" does not mend an earlier "length"
				r.finish = strings.ToLower(value.Str)
			}
		case key.Str == "error" && value.Type != gjson.Null:
			r.finish, r.refusal, onlyText = "error", value.Get("message").Str, false
		case key.Str == "delta", key.Str == "message" && !choice.Get("delta").Exists():
			var plain bool
			content, plain = r.absorbDelta(value)
			onlyText = onlyText && plain
		}
	}
	return content, onlyText
}

func (r *reply) absorbDelta(delta gjson.Result) (content gjson.Result, onlyText bool) {
	onlyText = true
	reasoned := false
	for key, value := range delta.ForEach {
		if key.Str == "content" {
			content = value
			r.absorbContent(value)
			continue
		}
		if value.Type == gjson.Null || value.Raw == `""` || value.Raw == "[]" || key.Str == "role" {
			continue
		}
		onlyText = false
		switch key.Str {
		case "reasoning", "reasoning_content":
			if !reasoned { // some servers send the same text under both names
				r.reasoning, r.kept.ReasoningField, reasoned = append(r.reasoning, value.Str...), key.Str, true
			}
		case "reasoning_details":
			r.held += len(value.Raw)
			for _, detail := range value.ForEach {
				r.kept.ReasoningDetails = append(r.kept.ReasoningDetails, wire.JSON(detail.Raw))
			}
		case "refusal":
			r.refusal, r.held = r.refusal+value.Str, r.held+len(value.Raw)
		case "tool_calls":
			r.held += len(value.Raw)
			for _, piece := range value.ForEach {
				r.calls.absorb(piece)
			}
		}
	}
	return content, onlyText
}

// absorbContent takes a string, or Mistral's list of text and thinking parts.
func (r *reply) absorbContent(content gjson.Result) {
	if !content.IsArray() {
		r.text = append(r.text, content.Str...)
		return
	}
	for _, part := range content.ForEach {
		r.text = append(r.text, part.Get("text").Str...)
		for _, thought := range part.Get("thinking.#.text").ForEach {
			r.reasoning = append(r.reasoning, thought.Str...)
		}
	}
}

func usageOf(usage gjson.Result) *wire.Usage {
	return &wire.Usage{
		InputTokens:      int(usage.Get("prompt_tokens").Int()),
		OutputTokens:     int(usage.Get("completion_tokens").Int()),
		CachedTokens:     int(cmp.Or(usage.Get("prompt_tokens_details.cached_tokens").Int(), usage.Get("cached_tokens").Int())),
		CacheWriteTokens: int(usage.Get("prompt_tokens_details.cache_write_tokens").Int()),
		ReasoningTokens:  int(usage.Get("completion_tokens_details.reasoning_tokens").Int()),
		Cost:             usage.Get("cost").Num,
	}
}

func isWhole(finish string) bool {
	return slices.Contains([]string{"", "stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence", "tool_use"}, finish)
}

func (r *reply) result() (backend.Result, error) {
	result := backend.Result{Usage: r.usage}
	switch {
	case isWhole(r.finish):
	case r.finish == "length", r.finish == "model_length", r.finish == "max_tokens":
		result.Cut = true
	case r.finish == "content_filter":
		return result, filtered()
	default:
		return result, stopped(cmp.Or(r.refusal, r.finish))
	}
	if !result.Cut && r.calls.damaged(r.finish) {
		return result, incompleteCall()
	}
	if r.refusal != "" {
		return result, refused(r.refusal)
	}
	result.Calls, r.kept.ExtraContent = r.calls.whole()
	if len(result.Calls) == 0 {
		r.kept.ReasoningField = "" // reasoning goes back only with calls
	}
	if r.kept.ReasoningField == "" && len(r.kept.ReasoningDetails)+len(r.kept.ExtraContent) == 0 {
		return result, nil
	}
	r.kept.ReasoningDetails = joinDetails(r.kept.ReasoningDetails)
	data, err := wire.Encode(r.kept)
	result.Opaque = &wire.Opaque{Provider: r.provider, Data: data}
	return result, err
}
