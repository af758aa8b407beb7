package openai

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/scripttest"
)

func readReply(pieces []string) (text string, err error) {
	var readers []io.Reader
	for _, piece := range pieces {
		readers = append(readers, strings.NewReader(piece))
	}
	r := &reply{pending: pending{stream: func(delta backend.Delta) error {
		text += delta.Text
		return nil
	}}}
	if err = r.read(context.Background(), io.MultiReader(readers...)); err == nil {
		_, err = r.result()
	}
	return text, err
}

func randomStream(random scripttest.Random) (stream, text string) {
	for range 1 + random.IntN(8) {
		piece := random.Text(4, "a", "é", "😀", `"`, `\`, "\n", "<", `"}}]}`, "data: ", "[DONE]")
		encoded, _ := json.Marshal(piece)
		extra := random.Text(1, `,"reasoning":"hmm"`, `,"role":"assistant"`, `,"tool_calls":null`)
		padding := random.Text(1, `,"obfuscation":""`, `,"obfuscation":"xyz"`, `,"obfuscation":"\""`)
		stream += fmt.Sprintf("data: {\"id\":\"%d\",\"choices\":[{\"delta\":{\"content\":%s%s}}]%s}\n\n", random.IntN(2), encoded, extra, padding)
		stream += random.Text(1, ": ping\n\n", "\r\n")
		text += piece
	}
	return stream, text
}

const ending = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}`

func TestAnySplitGivesTheText(t *testing.T) {
	random := scripttest.NewRandom()
	for range 2000 {
		stream, want := randomStream(random)
		if got, err := readReply(random.Split(stream + ending + "\n\ndata: [DONE]\n\n")); got != want || err != nil {
			t.Fatalf("%q: got %q, %v", stream, got, err)
		}
	}
}

func TestAnyCutIsAnError(t *testing.T) {
	random := scripttest.NewRandom()
	for range 50 {
		stream, want := randomStream(random)
		stream += ending
		for end := range len(stream) {
			if got, err := readReply([]string{stream[:end]}); err == nil || !strings.HasPrefix(want, got) {
				t.Fatalf("%q: got %q, %v", stream[:end], got, err)
			}
		}
	}
}

// The template must not take a chunk that only starts and ends like it.
func TestTemplateSeesAFinishReason(t *testing.T) {
	_, err := readReply([]string{
		`data: {"choices":[{"delta":{"content":"a"},"x":"y"}]}` + "\n\n",
		`data: {"choices":[{"delta":{"content":"b"},"finish_reason":"content_filter","z":{"k":"v"},"x":"y"}]}` + "\n\ndata: [DONE]\n\n",
	})
	if err == nil || !strings.Contains(err.Error(), "content filter") {
		t.Fatalf("got %v", err)
	}
}

func FuzzReply(f *testing.F) {
	f.Add("data: {\"choices\":[{\"delta\":{\"content\":\"a\",\"tool_calls\":[{\"id\":\"b\"}]}}]}\n\n" + ending)
	f.Fuzz(func(t *testing.T, stream string) {
		whole, wholeErr := readReply([]string{stream})
		split, splitErr := readReply(scripttest.NewRandom().Split(stream))
		if whole != split || (wholeErr == nil) != (splitErr == nil) {
			t.Fatalf("whole: %q, %v; split: %q, %v", whole, wholeErr, split, splitErr)
		}
	})
}
