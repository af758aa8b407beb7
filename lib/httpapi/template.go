package httpapi

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Template is a chunk that held only text, less that text. Most servers repeat
// all the rest in every chunk, and comparing it costs a tenth of parsing it.
type Template struct{ before, after string }

// TemplateOf returns the template of a chunk, in which gjson has found text.
func TemplateOf(chunk string, text gjson.Result) Template {
	if text.Type != gjson.String {
		return Template{}
	}
	return Template{chunk[:text.Index], chunk[text.Index+len(text.Raw):]}
}

// AppendText adds the text of chunk, if chunk is the template around one JSON string.
func (t Template) AppendText(text, chunk []byte) (_ []byte, matched bool) {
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

// WithoutPadding removes, in place, what hides a chunk's size and would keep any template from matching:
// a random last member from OpenAI or Bedrock, or Anthropic's spaces before the last brace.
func WithoutPadding(chunk []byte) []byte {
	chunk = bytes.TrimSpace(chunk)
	body, closed := bytes.CutSuffix(chunk, []byte("}"))
	if !closed {
		return chunk
	}
	body = bytes.TrimRight(body, " ")
	if member, isString := bytes.CutSuffix(body, []byte(`"`)); isString {
		member = member[:bytes.LastIndexByte(member, '"')+1]
		if rest, padded := bytes.CutSuffix(member, []byte(`,"obfuscation":"`)); padded {
			body = rest
		} else if rest, padded := bytes.CutSuffix(member, []byte(`,"p":"`)); padded {
			body = rest
		}
	}
	return append(body, '}')
}
