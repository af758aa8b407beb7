package provider

import (
	"bytes"
	"fmt"
	"net/http"

	"github.com/aws/smithy-go/eventstream"
)

// In returns a script that sends the answer at once in the format of another API.
func (a *Answer) In(api string) Script {
	var body bytes.Buffer
	event := func(name, data string) { fmt.Fprintf(&body, "event: %s\ndata: {\"type\":%[1]q,%s}\n\n", name, data) }
	each := func(send func(text []byte)) {
		for _, token := range a.tokens {
			send(quote(token))
		}
	}
	sent := 0
	padding := func(from string) string { // as the services pad each chunk
		sent++
		return from[:1+sent*7%len(from)]
	}
	switch api {
	case "responses":
		each(func(text []byte) {
			event("response.output_text.delta", fmt.Sprintf(
				`"sequence_number":%d,"item_id":"msg_68af4030592c81938ec0a5fbab4a3e9f","output_index":0,"content_index":0,"delta":%s,"logprobs":[],"obfuscation":%q`,
				sent, text, padding("abcdefghijklmno")))
		})
		event("response.completed", `"response":{"status":"completed"}`)
	case "anthropic":
		event("content_block_start", `"index":0,"content_block":{"type":"text","text":""}`)
		each(func(text []byte) {
			event("content_block_delta", `"index":0,"delta":{"type":"text_delta","text":`+string(text)+"}"+padding("               "))
		})
		event("message_delta", `"delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":1}`)
		event("message_stop", `"index":0`)
	case "google":
		const chunk = `data: {"candidates":[{"content":{"parts":[{"text":%s}],"role":"model"}%s}],"usageMetadata":{"promptTokenCount":5},"modelVersion":"m"}` + "\r\n\r\n"
		each(func(text []byte) { fmt.Fprintf(&body, chunk, text, "") })
		fmt.Fprintf(&body, chunk, `""`, `,"finishReason":"STOP"`)
	case "bedrock":
		encoder := eventstream.NewEncoder()
		frame := func(name, payload string) {
			_ = encoder.Encode(&body, eventstream.Message{Payload: []byte(payload), Headers: eventstream.Headers{
				{Name: ":message-type", Value: eventstream.StringValue("event")}, {Name: ":event-type", Value: eventstream.StringValue(name)},
				{Name: ":content-type", Value: eventstream.StringValue("application/json")},
			}})
		}
		each(func(text []byte) {
			frame("contentBlockDelta", `{"contentBlockIndex":0,"delta":{"text":`+string(text)+`},"p":"`+padding("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN")+`"}`)
		})
		frame("messageStop", `{"stopReason":"end_turn"}`)
		frame("metadata", `{"usage":{"inputTokens":5,"outputTokens":1}}`)
	default:
		return a.AtOnce()
	}
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		if api == "bedrock" {
			w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
		}
		_, _ = w.Write(body.Bytes())
	}
}
