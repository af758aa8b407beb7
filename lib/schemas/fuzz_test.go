package schemas

import (
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzParse(f *testing.F) {
	f.Add("name, age int: in years, kind a|b, tags list")
	f.Add(`{"type":"object"}`)
	f.Fuzz(func(t *testing.T, text string) {
		if schema, err := Parse("--schema", text); err == nil && !gjson.ValidBytes(schema) {
			t.Errorf("it gives %s", schema)
		}
	})
}
