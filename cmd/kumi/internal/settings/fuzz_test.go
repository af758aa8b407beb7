package settings

import (
	"fmt"
	"testing"

	"kumi/lib/config"
)

// A change sets its one value and no other, or is refused.
func FuzzSet(f *testing.F) {
	f.Add("# c\r\nmodel = 'a'\r\n[aliases] # d\r\nb = \"\"\"\n[x]\"\"\"\n")
	f.Add("aliases = { a = 'x', 'b' = \"}\" }\n[[list]]\nn = [1,\n2]")
	f.Add("aliases.b = 'x'\n[providers.p]\nparams = {a={b=1}}")
	f.Fuzz(func(t *testing.T, text string) {
		_, want, err := config.Syntax("", []byte(text))
		aliases, isTable := want["aliases"].(map[string]any)
		if err != nil || !isTable && want["aliases"] != nil {
			return
		}
		content, err := (&File{}).edited([]byte(text), func(doc *document) error {
			doc.set(config.Key{"aliases", "a"}, "new")
			return nil
		})
		if err != nil {
			return
		}
		if !isTable {
			aliases = map[string]any{}
		}
		aliases["a"], want["aliases"] = "new", aliases
		if _, got, _ := config.Syntax("", content); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("it became %q", content)
		}
	})
}
