package provider

import (
	"bytes"
	"fmt"
	"net/http"
)

const bytesPerToken = 4

// LongTask is Task for a model with a context of window tokens. It refuses a
// request that is larger, counts the tokens of the others, and writes summaries.
func (d Dialect) LongTask(command string, steps, window int, summary, answer string) Script {
	arguments := fmt.Sprintf(`{%s:%s}`, quote(d.Argument), quote(command))
	summarised, final, step := NewAnswer([]string{summary}).Body, NewAnswer([]string{answer}).Body, 0
	return func(w http.ResponseWriter, _ *http.Request, body []byte) {
		switch tokens := len(body) / bytesPerToken; {
		case tokens > window:
			http.Error(w, `{"error":{"message":"Too long.","code":"context_length_exceeded"}}`, http.StatusBadRequest)
		case !bytes.Contains(body, []byte(`"tools":`)):
			_, _ = w.Write(summarised)
		case step == steps:
			_, _ = w.Write(final)
		default:
			step++
			call := bytes.TrimSuffix(chatCall(fmt.Sprintf("call%05d", step), d.Tool, arguments), []byte(endMarker))
			_, _ = w.Write(fmt.Appendf(call, `data: {"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":20}}`+"\n\n"+endMarker, tokens))
		}
	}
}
