package bedrock

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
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
	// textHeaders are those of the last frame of text, as they were sent.
	textHeaders, payload []byte
}

// A frame starts with its size, that of its headers and a checksum of the two, and ends with a checksum of all.
const preludeSize, checksumSize = 12, 4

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
		var raw []byte
		if err == nil {
			raw, err = frames.Peek(min(int(binary.BigEndian.Uint32(length)), frames.Size()))
		}
		if err != nil {
			return s.ended(ctx, err)
		}
		headers, payload := partsOf(raw)
		if s.addRepeat(headers, payload) {
			_, _ = frames.Discard(len(raw))
			continue
		}
		headers = bytes.Clone(headers) // the decoder's reads may overwrite them
		frame, err := decoder.Decode(frames, buffer)
		if err != nil {
			return s.ended(ctx, err)
		}
		if err := s.take(frame, headers); err != nil {
			return err
		}
	}
	defer httpapi.Drain(body)
	return s.Flush()
}

// partsOf splits a frame, or returns nothing for one that is not whole and undamaged.
func partsOf(frame []byte) (headers, payload []byte) {
	end := len(frame) - checksumSize
	if end < preludeSize || int(binary.BigEndian.Uint32(frame)) != len(frame) || crc32.ChecksumIEEE(frame[:end]) != binary.BigEndian.Uint32(frame[end:]) {
		return nil, nil
	}
	payloadAt := min(preludeSize+int(binary.BigEndian.Uint32(frame[4:])), end)
	return frame[preludeSize:payloadAt], frame[payloadAt:end]
}

// addRepeat spares most frames the SDK's decoder, which reads their headers a byte at a time.
func (s *stream) addRepeat(headers, payload []byte) bool {
	s.payload = append(s.payload[:0], payload...)
	return len(headers) > 0 && bytes.Equal(headers, s.textHeaders) && s.AddRepeat(httpapi.WithoutPadding(s.payload))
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

func (s *stream) take(frame eventstream.Message, rawHeaders []byte) error {
	header := func(name string) string {
		if value := frame.Headers.Get(name); value != nil {
			return value.String()
		}
		return ""
	}
	frame.Payload = httpapi.WithoutPadding(frame.Payload)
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
		s.textHeaders = rawHeaders
		s.ExpectRepeats(index, event.Raw, event.Get("delta.text"))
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
