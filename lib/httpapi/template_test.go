package httpapi

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestTemplate(t *testing.T) {
	first := string(WithoutPadding([]byte(`{"index":0,"delta":{"text":"a"},"p":"abc"}`)))
	template := TemplateOf(first, gjson.Parse(first).Get("delta").Get("text"))
	for chunk, want := range map[string]string{
		`{"index":0,"delta":{"text":"b\n"},"p":"abcdefg"}`:     "b\n",
		`{"index":0,"delta":{"text":"c"},"obfuscation":""}`:    "c",
		`{"index":0,"delta":{"text":"d  "}     }`:              "d  ",
		`{"index":0,"delta":{"text":"\",\"p\":\"e"}}`:          `","p":"e`,
		`{"index":1,"delta":{"text":"f"}}`:                     "",
		`{"index":0,"delta":{"text":"g"},"stop":"length"}`:     "",
		`{"index":0,"delta":{"text":"h"},"error":{"why":"i"}}`: "",
		`{"index":0,"delta":{"text":"j"}`:                      "",
	} {
		if got, matched := template.AppendText(nil, WithoutPadding([]byte(chunk))); string(got) != want || matched != (want != "") {
			t.Errorf("%s: got %q, %v; want %q", chunk, got, matched, want)
		}
	}
}
