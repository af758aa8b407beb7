package openai

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// template is a chunk that held only text, less that text. Most servers repeat
// all the rest in every chunk, and comparing it costs a tenth of parsing it.
type template struct{ before, after string }

func templateOf(chunk string, content gjson.Result) template {
	return template{chunk[:content.Index], chunk[content.Index+len(content.Raw):]}
}

// appendText adds the text of chunk, if chunk is the template around one JSON string.
func (t template) appendText(text, chunk []byte) (_ []byte, matched bool) {
	end := len(chunk) - len(t.after)
	if t.before == "" || end < len(t.before) || string(chunk[:len(t.before)]) != t.before || string(chunk[end:]) != t.after {
		return text, false
	}
	longer, err := jsontext.AppendUnquote(text, chunk[len(t.before):end])
	if err != nil {
		return text, false
	}
	return longer, true
}

// withoutPadding removes, in place, the random last member with which OpenAI
// hides a chunk's size, and which would keep any template from matching.
func withoutPadding(chunk []byte) []byte {
	body, closed := bytes.CutSuffix(chunk, []byte(`"}`))
	body, padded := bytes.CutSuffix(body[:bytes.LastIndexByte(body, '"')+1], []byte(`,"obfuscation":"`))
	if !closed || !padded {
		return chunk
	}
	return append(body, '}')
}
