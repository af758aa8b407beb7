package bedrock

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/aws/smithy-go/eventstream"
	"github.com/tidwall/gjson"

	"kumi/lib/claude"
	"kumi/lib/httpapi"
	"kumi/lib/wire"
)

type stream struct {
	*claude.Reply
	// counted is set by the usage, which follows the stop reason.
	counted bool
}

func read(ctx context.Context, body io.ReadCloser, reply *claude.Reply) error {
	s := stream{Reply: reply}
	frames := bufio.NewReaderSize(httpapi.Flushing(body, reply.Flush), 32<<10)
	decoder, buffer := eventstream.NewDecoder(), make([]byte, 0, 4<<10)
	for started := false; s.Stop == "" || !s.counted; started = true {
		length, err := frames.Peek(4)
		if err == nil && binary.BigEndian.Uint32(length) > wire.MaxEvent {
			if !started && length[0] >= '\t' {
				return wire.Failf(wire.KindConfig, "the reply is not a stream of the Converse API; check base_url")
			}
			return httpapi.ErrEventTooLong
		}
		var frame eventstream.Message
		if err == nil {
			frame, err = decoder.Decode(frames, buffer)
		}
		if err != nil {
			return s.ended(ctx, err)
		}
		if err := s.take(frame); err != nil {
			return err
		}
	}
	defer httpapi.Drain(body)
	return s.Flush()
}

func (s *stream) ended(ctx context.Context, err error) error {
	switch _, own := errors.AsType[*wire.Failure](err); {
	case own:
		return err
	case s.Stop != "" && ctx.Err() == nil:
		return nil // only the usage is lost
	case errors.Is(err, io.EOF):
		return httpapi.Broken(ctx, nil)
	default:
		return httpapi.Broken(ctx, err)
	}
}

func (s *stream) take(frame eventstream.Message) error {
	header := func(name string) string {
		if value := frame.Headers.Get(name); value != nil {
			return value.String()
		}
		return ""
	}
	event := gjson.ParseBytes(frame.Payload)
	if kind := header(":message-type"); kind == "exception" || kind == "error" {
		name := cmp.Or(header(":exception-type"), header(":error-code"))
		words := cmp.Or(event.Get("message").Str, event.Get("Message").Str, header(":error-message"), event.Raw)
		return httpapi.Reported(0, fmt.Sprintf(`{"error":{"type":%s,"message":%s}}`, wire.String(name), wire.String(name+": "+words)))
	}
	if !gjson.ValidBytes(frame.Payload) && len(frame.Payload) > 0 {
		return claude.ErrGarbled
	}
	index := event.Get("contentBlockIndex").Int()
	switch header(":event-type") {
	case "contentBlockDelta":
		return s.add(index, event.Get("delta"))
	case "contentBlockStart":
		s.Open(index)
		if call := event.Get("start.toolUse"); call.Exists() && call.Get("type").Str != "server_tool_use" {
			s.AddCall(index, call.Get("toolUseId").Str, call.Get("name").Str)
		}
	case "contentBlockStop":
		s.Open(index)
	case "messageStop":
		s.Stop = cmp.Or(event.Get("stopReason").Str, "none")
	case "metadata":
		count := func(name string) int { return int(event.Get("usage." + name).Int()) }
		s.counted, s.Usage = true, wire.Usage{
			InputTokens: count("inputTokens"), OutputTokens: count("outputTokens"),
			CachedTokens: count("cacheReadInputTokens"), CacheWriteTokens: count("cacheWriteInputTokens"),
		}
	}
	return nil
}

func (s *stream) add(index int64, delta gjson.Result) error {
	if text := delta.Get("text"); text.Exists() {
		s.AddText(index, text.Str)
		return nil
	}
	switch reasoning := delta.Get("reasoningContent"); {
	case reasoning.Get("redactedContent").Str != "":
		s.AddRedacted(index, reasoning.Get("redactedContent").Str)
	case reasoning.Exists():
		s.AddThinking(index, reasoning.Get("text").Str, reasoning.Get("signature").Str)
	case delta.Get("image").Exists():
		return wire.Failf(wire.KindOther, "the model answered with an image, which llm cannot pass on; ask for text")
	default:
		s.AddArguments(index, delta.Get("toolUse.input").Str)
	}
	return nil
}
