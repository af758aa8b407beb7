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

// response gathers one response of the Responses API.
type response struct {
	pending
	provider, model string
	limit           int

	// streamed is set once the open item's text has come in deltas.
	streamed, reasoned bool
	items              []gjson.Result
	// callsBegun counts the calls that were announced, and so must be finished.
	callsBegun int
	refusal    string
	// last is the response as the last event gives it, and status how that event names it.
	last   gjson.Result
	status string
}

func (r *response) read(ctx context.Context, body io.Reader) error {
	err := r.readEvents(ctx, httpapi.NewEvents(body, r.flush))
	return cmp.Or(r.flush(), err)
}

func (r *response) readEvents(ctx context.Context, source *httpapi.Events) error {
	for seen := false; r.status == ""; seen = true {
		data, isError, err := source.Next()
		switch valid := gjson.ValidBytes(data); {
		case isError:
			return httpapi.Reported(0, cmp.Or(string(data), "no reason was given"))
		case valid:
			if err := r.absorb(gjson.ParseBytes(data)); err != nil {
				return err
			}
		case err == nil && len(data) > 0 && string(data) != "[DONE]":
			return notJSON()
		}
		switch stray := gjson.ParseBytes(source.Stray); {
		case err == nil || r.status != "":
		case errors.Is(err, httpapi.ErrEventTooLong):
			return err
		case !errors.Is(err, io.EOF):
			return httpapi.Broken(ctx, err)
		case gjson.Valid(stray.Raw) && stray.Get("object").Str == "response": // from a server that ignores "stream"
			r.end(stray, stray.Get("status").Str)
		case stray.Get("error").Exists():
			return httpapi.Reported(0, stray.Raw)
		case !seen && len(data) == 0 && len(source.Stray) > len("event\n"):
			return notThisAPI()
		default:
			return httpapi.Broken(ctx, nil)
		}
	}
	return nil
}

func (r *response) absorb(event gjson.Result) error {
	switch kind := strings.TrimPrefix(event.Get("type").Str, "response."); kind {
	case "output_text.delta":
		r.text, r.streamed = append(r.text, event.Get("delta").Str...), true
	case "reasoning_summary_text.delta", "reasoning_text.delta":
		r.reasoning, r.reasoned = append(r.reasoning, event.Get("delta").Str...), true
	case "reasoning_summary_part.added":
		if r.reasoned {
			r.reasoning = append(r.reasoning, "\n\n"...)
		}
	case "refusal.delta":
		r.refusal += event.Get("delta").Str
		r.held += len(event.Raw)
	case "function_call_arguments.delta":
		r.held += len(event.Get("delta").Raw)
	case "output_item.added":
		if r.held++; event.Get("item.type").Str == "function_call" {
			r.callsBegun++
		}
	case "output_item.done":
		r.finishItem(event.Get("item"))
	case "completed", "incomplete", "failed":
		r.end(event.Get("response"), kind)
	case "error", "":
		if kind == "error" || event.Get("error").IsObject() {
			return httpapi.Reported(0, event.Raw)
		}
	}
	return nil
}

// finishItem takes the text of a message that came with no deltas.
func (r *response) finishItem(item gjson.Result) {
	r.items, r.held = append(r.items, item), r.held+1
	if item.Get("type").Str != "message" {
		return
	}
	if !r.streamed {
		r.text = append(r.text, textOf(item)...)
	}
	r.streamed, r.refusal = false, cmp.Or(r.refusal, item.Get(`content.#(type=="refusal").refusal`).Str)
}

func textOf(message gjson.Result) string {
	var text strings.Builder
	for _, part := range message.Get("content").ForEach {
		text.WriteString(part.Get("text").Str)
	}
	return text.String()
}

func (r *response) end(last gjson.Result, status string) {
	// Some servers name every last event completed, and tell the truth only inside it.
	if inner := last.Get("status").Str; status == "completed" && inner != "" {
		status = inner
	}
	r.last, r.status = last, cmp.Or(status, "no status")
	if output := last.Get("output").Array(); len(output) > len(r.items) {
		for _, item := range output[len(r.items):] {
			r.finishItem(item)
		}
	}
}

func (r *response) result() (result backend.Result, err error) {
	if usage := r.last.Get("usage"); usage.IsObject() {
		result.Usage = &wire.Usage{
			InputTokens:      int(usage.Get("input_tokens").Int()),
			OutputTokens:     int(usage.Get("output_tokens").Int()),
			CachedTokens:     int(usage.Get("input_tokens_details.cached_tokens").Int()),
			CacheWriteTokens: int(usage.Get("input_tokens_details.cache_write_tokens").Int()),
			ReasoningTokens:  int(usage.Get("output_tokens_details.reasoning_tokens").Int()),
			Cost:             usage.Get("cost").Num,
		}
	}
	switch reason := r.last.Get("incomplete_details.reason").Str; {
	case r.status == "failed":
		return result, httpapi.Reported(0, `{"error":`+cmp.Or(r.last.Get("error").Raw, `"no reason was given"`)+"}")
	case reason == "max_output_tokens", reason == "max_tokens":
		result.Cut = true
	case reason == "content_filter":
		return result, filtered()
	case r.status != "completed":
		return result, stopped(cmp.Or(reason, r.status))
	case r.limit > 0 && result.Usage != nil: // llama-server and Ollama call an answer that reached the limit completed
		result.Cut = result.Usage.OutputTokens >= r.limit
	}
	if r.refusal != "" {
		return result, refused(r.refusal)
	}
	for _, item := range r.items {
		if item.Get("type").Str == "function_call" {
			result.Calls = append(result.Calls, wire.ToolCall{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Arguments: item.Get("arguments").String()})
			result.Cut = result.Cut || item.Get("status").Str == "incomplete"
		}
	}
	switch lost := len(result.Calls) < r.callsBegun; {
	case lost && result.Cut:
		result.Calls = append(result.Calls, wire.ToolCall{}) // so that the engine says what was cut
	case lost || slices.ContainsFunc(result.Calls, func(call wire.ToolCall) bool { return call.Name == "" }):
		return result, incompleteCall()
	}
	result.Opaque, err = r.kept()
	return result, err
}

// kept returns the output as it came, where it holds what the message alone cannot say.
func (r *response) kept() (*wire.Opaque, error) {
	kept, needed := opaque{Model: r.model}, false
	for _, item := range r.items {
		encrypted := item.Get("encrypted_content").Str != ""
		if item.Get("type").Str == "reasoning" && !encrypted && len(item.Get("content").Array()) == 0 {
			return nil, nil // only the server's store could explain it, and nothing is stored
		}
		kept.Items = append(kept.Items, wire.JSON(item.Raw))
		needed = needed || item.Get("type").Str == "reasoning" || item.Get("phase").Str != ""
	}
	if !needed {
		return nil, nil
	}
	data, err := wire.Encode(kept)
	return &wire.Opaque{Provider: r.provider, Data: data}, err
}
