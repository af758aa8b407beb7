package gemini

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"kumi/lib/driver"
	"kumi/lib/scripttest"
	"kumi/lib/wire"
)

// randomAnswer returns a stream, and the parts of it that have a signature.
func randomAnswer(random scripttest.Random) (events string, signed []string) {
	for i := range 1 + random.IntN(8) {
		p := part{Text: wire.String(random.Text(3, "a", "é", "☃", "\n", `"`, " "))}
		switch random.IntN(4) {
		case 0:
			p.Thought = true
		case 1:
			p = part{Call: &functionCall{ID: random.Text(1, fmt.Sprint(i)), Name: "shell", Args: fmt.Appendf(nil, `{"n":%d}`, i)}}
		}
		p.Signature = random.Text(1, fmt.Sprint("s", i))
		encoded, _ := wire.Encode(p)
		if p.Signature != "" {
			signed = append(signed, string(encoded))
		}
		events += fmt.Sprintf("data: {\"candidates\":[{\"content\":{\"parts\":[%s]}}]}\r\n\r\n", encoded)
	}
	return events + `data: {"candidates":[{"finishReason":"STOP"}]}`, signed
}

func gather(t *testing.T, pieces []string) (wire.Answer, error) {
	var readers []io.Reader
	for _, piece := range pieces {
		readers = append(readers, strings.NewReader(piece))
	}
	s := &stream{Reply: driver.Reply{Emit: func(string, any) error { return nil }}, layout: layout{Model: "m"}}
	return s.end(s.read(t.Context(), io.MultiReader(readers...)))
}

func TestSignedPartsGoBackAsTheyCame(t *testing.T) {
	random := scripttest.NewRandom()
	for range 2000 {
		events, want := randomAnswer(random)
		answer, err := gather(t, random.Split(events))
		if err != nil {
			t.Fatalf("%v\n%s", err, events)
		}
		stored := driver.Message{Content: wire.String(answer.Message.Content), ToolCalls: answer.Message.ToolCalls, Opaque: answer.Message.Opaque}
		var got []string
		for _, p := range restore(stored, "m") {
			if encoded, _ := wire.Encode(p); p.Signature != "" {
				got = append(got, string(encoded))
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v\nwant %v\nfrom %s", got, want, events)
		}
	}
}

func TestNoPrefixIsAWholeAnswer(t *testing.T) {
	random := scripttest.NewRandom()
	for range 2000 {
		events, _ := randomAnswer(random)
		prefix := events[:random.IntN(len(events))]
		if _, err := gather(t, random.Split(prefix)); err == nil || wire.AsFailure(err).Kind != wire.KindCut {
			t.Fatalf("got %v for %q", err, prefix)
		}
	}
}
