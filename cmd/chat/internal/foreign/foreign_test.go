package foreign

import (
	"strings"
	"testing"

	"kumi/lib/scripttest"
	"kumi/lib/wire"
)

// Messages read back the same in every layout, and a file that is cut short never passes for whole.
func TestLayoutsReadTheSame(t *testing.T) {
	random := scripttest.NewRandom()
	for range 1000 {
		var contents, encoded []string
		for range 1 + random.IntN(4) {
			content := random.Text(6, "a", "\n", "\r", `"`, `\`, "}", "]", "é", "😀", "\x00")
			line, _ := wire.Encode(wire.Message{Role: wire.User, Content: content})
			contents, encoded = append(contents, content), append(encoded, string(line))
		}
		array := "[" + strings.Join(encoded, ",\n ") + "]"
		for _, text := range []string{strings.Join(encoded, "\n"), strings.Join(encoded, "\r\n\r\n"), array, `{"messages":` + array + "}"} {
			conversations, err := Parse(text + "\n")
			if err != nil || len(conversations) != 1 || len(conversations[0].Messages) != len(contents) {
				t.Fatalf("%q: got %+v, %v", text, conversations, err)
			}
			for i, message := range conversations[0].Messages {
				if message.Content != contents[i] {
					t.Fatalf("%q: got %q, want %q", text, message.Content, contents[i])
				}
			}
			short := text[:len(text)-1-random.IntN(len(encoded[len(encoded)-1])-1)]
			if _, err := Parse(short); err == nil {
				t.Fatalf("%q was taken for whole", short)
			}
		}
	}
}
