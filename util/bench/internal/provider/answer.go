package provider

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"kumi/lib/wire"
)

const (
	chunkStart = `data: {"id":"chatcmpl-B7kQz1xW9mT4vLp2Rn8sYc3HdE5uA","object":"chat.completion.chunk","created":1767225600,` +
		`"model":"m","service_tier":"default","system_fingerprint":"fp_5d1c7b90e2","choices":[{"index":0,"delta":`
	endMarker = "data: [DONE]\n\n"
)

func deltaEvent(delta, finishReason string) []byte {
	return fmt.Appendf(nil, `%s%s,"logprobs":null,"finish_reason":%s}]}`+"\n\n", chunkStart, delta, finishReason)
}

func quote(text string) []byte { return wire.AppendString(nil, text) }

// Answer is a stream of text in OpenAI's chat format.
type Answer struct {
	Text string
	// Body is the whole response.
	Body   []byte
	tokens []string
	// events holds the role, then each token, then the ending.
	events [][]byte
}

// NewAnswer renders one chunk for each token.
func NewAnswer(tokens []string) *Answer {
	events := [][]byte{deltaEvent(`{"role":"assistant","content":"","refusal":null}`, "null")}
	for _, token := range tokens {
		events = append(events, deltaEvent(fmt.Sprintf(`{"content":%s}`, quote(token)), "null"))
	}
	events = append(events, deltaEvent("{}", `"stop"`), []byte(endMarker))
	return &Answer{Text: strings.Join(tokens, ""), Body: bytes.Join(events, nil), tokens: tokens, events: events}
}

// AtOnce sends the answer as fast as the client reads.
func (a *Answer) AtOnce() Script {
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) { _, _ = w.Write(a.Body) }
}

// blockSize is that of a full TLS record. It also suits aichat, which is
// several times slower with a block for each event, and twice with one for all.
const blockSize = 16 << 10

// InBlocks is AtOnce for a long answer over HTTP/1.1. It frames the response
// itself, because net/http would make system calls for each block.
func (a *Answer) InBlocks() Script {
	response := []byte("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n")
	for block := range slices.Chunk(a.Body, blockSize) {
		response = fmt.Appendf(response, "%x\r\n%s\r\n", len(block), block)
	}
	response = append(response, "0\r\n\r\n"...)
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		connection, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			http.Error(w, err.Error(), http.StatusHTTPVersionNotSupported)
			return
		}
		defer connection.Close()
		_, _ = connection.Write(response)
	}
}

// Pausing calls pause after each token, with how many bytes of text it has sent.
func (a *Answer) Pausing(pause func(sent int)) Script {
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		sent := 0
		for i, event := range a.events {
			_, _ = w.Write(event)
			_ = http.NewResponseController(w).Flush()
			if i >= 1 && i <= len(a.tokens) {
				sent += len(a.tokens[i-1])
				pause(sent)
			}
		}
	}
}
