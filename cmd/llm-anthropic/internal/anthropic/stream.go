package anthropic

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/tidwall/gjson"

	"kumi/lib/claude"
	"kumi/lib/httpapi"
	"kumi/lib/wire"
)

// read gathers a stream up to message_stop.
func read(ctx context.Context, body io.ReadCloser, reply *claude.Reply) error {
	events := httpapi.NewEvents(body, reply.Flush)
	for started := false; ; {
		data, isError, err := events.Next()
		if err == nil && !isError {
			if data = httpapi.WithoutPadding(data); reply.AddRepeat(data) {
				continue
			}
		}
		text := string(data)
		switch valid := gjson.Valid(text); {
		case isError && (valid || err == nil):
			return httpapi.Reported(0, text)
		case valid:
			started = true
			ended, failure := take(gjson.Parse(text), reply)
			if ended {
				failure = reply.Flush()
				httpapi.Drain(body)
			}
			if ended || failure != nil {
				return failure
			}
		case err == nil && text != "" && text != "[DONE]":
			return claude.ErrGarbled
		}
		if _, own := errors.AsType[*wire.Failure](err); own {
			return err
		}
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return httpapi.Broken(ctx, err)
		case gjson.GetBytes(events.Stray, "error").Exists():
			return httpapi.Reported(0, string(events.Stray))
		case !started && len(events.Stray) > 0:
			return wire.Failf(wire.KindConfig, "the reply is not a stream of the Messages API; check base_url")
		default:
			return httpapi.Broken(ctx, nil)
		}
	}
}

func take(event gjson.Result, reply *claude.Reply) (ended bool, err error) {
	switch event.Get("type").Str {
	case "content_block_delta":
		index, delta := event.Get("index").Int(), event.Get("delta")
		if add(index, delta, reply); delta.Get("type").Str == "text_delta" {
			reply.ExpectRepeats(index, event.Raw, delta.Get("text"))
		}
	case "content_block_start":
		reply.Open(event.Get("index").Int())
		add(event.Get("index").Int(), event.Get("content_block"), reply)
	case "message_start":
		count(event.Get("message.usage"), &reply.Usage)
	case "message_delta":
		count(event.Get("usage"), &reply.Usage)
		reply.Stop = cmp.Or(event.Get("delta.stop_reason").Str, reply.Stop)
		reply.Detail = cmp.Or(event.Get("delta.stop_details.explanation").Str, event.Get("delta.stop_details.category").Str, reply.Detail)
	case "message_stop":
		return true, nil
	case "ping":
		// A model whose thinking is not shown sends nothing else for minutes.
		reply.Busy = reply.Busy || reply.IsThinking()
	case "error", "":
		if event.Get("error").Exists() {
			return false, httpapi.Reported(0, event.Raw)
		}
	}
	return false, nil
}

// add takes the start of a block, or a later piece of it.
func add(index int64, piece gjson.Result, reply *claude.Reply) {
	switch piece.Get("type").Str {
	case "text_delta", "text":
		reply.AddText(index, piece.Get("text").Str)
	case "thinking_delta", "signature_delta", "thinking":
		reply.AddThinking(index, piece.Get("thinking").Str, piece.Get("signature").Str)
	case "redacted_thinking":
		reply.AddRedacted(index, piece.Get("data").Str)
	case "input_json_delta":
		reply.AddArguments(index, piece.Get("partial_json").Str)
	case "tool_use":
		reply.AddCall(index, piece.Get("id").Str, piece.Get("name").Str)
		if input := piece.Get("input"); len(input.Map()) > 0 { // some gateways send a call whole
			reply.AddArguments(index, input.Raw)
		}
	}
}

// count takes the running totals that an event has.
func count(totals gjson.Result, usage *wire.Usage) {
	for path, total := range map[string]*int{
		"input_tokens": &usage.InputTokens, "output_tokens": &usage.OutputTokens,
		"cache_read_input_tokens": &usage.CachedTokens, "cache_creation_input_tokens": &usage.CacheWriteTokens,
		"output_tokens_details.thinking_tokens": &usage.ReasoningTokens,
	} {
		*total = cmp.Or(int(totals.Get(path).Int()), *total)
	}
}
