package arguments

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// Whatever a server calls a schema, it can be shown, and what is sent to it is JSON.
func FuzzSchema(f *testing.F) {
	f.Add(`{"type":"object","required":["a"],"properties":{"a":{"$ref":"#/$defs/a"},"n":{"anyOf":[{"type":"integer"},{"type":"null"}]}},`+
		`"$defs":{"a":{"type":"object","properties":{"b":{"type":"array","items":{"enum":["x"]}}}}}}`, "a.b=x n=3")
	f.Fuzz(func(t *testing.T, encoded, words string) {
		if !gjson.Valid(encoded) || strings.Contains(words, "@") { // which reads a file
			return
		}
		schema := Read(encoded)
		schema.Lines()
		schema.Example()
		if sent, err := schema.FromWords(strings.Fields(words)); err == nil && !gjson.ValidBytes(sent) {
			t.Errorf("it sends %s", sent)
		}
	})
}
