package provider

import (
	"bytes"
	"fmt"
	"net/http"
)

// Dialect is how one agent is told to run a command.
type Dialect struct {
	Tool, Argument string
	// Responses chooses OpenAI's Responses API over chat completions.
	Responses bool
}

// Task has an agent run the commands, one a step, and then gives the answer.
func (d Dialect) Task(commands []string, answer string) Script {
	call, final, resultMarker := chatCall, NewAnswer([]string{answer}).Body, []byte(`"tool_call_id"`)
	if d.Responses {
		call, final, resultMarker = responsesCall, responsesAnswer(answer), []byte(`"function_call_output"`)
	}
	var replies [][]byte
	for step, command := range commands {
		arguments := fmt.Sprintf(`{%s:%s}`, quote(d.Argument), quote(command))
		replies = append(replies, call(fmt.Sprintf("call%05d", step), d.Tool, arguments))
	}
	replies = append(replies, final)
	return func(w http.ResponseWriter, _ *http.Request, body []byte) {
		_, _ = w.Write(replies[min(bytes.Count(body, resultMarker), len(commands))])
	}
}

func chatCall(id, tool, arguments string) []byte {
	opening := fmt.Sprintf(`{"role":"assistant","content":null,"tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":%q,"arguments":""}}]}`, id, tool)
	rest := fmt.Sprintf(`{"tool_calls":[{"index":0,"function":{"arguments":%s}}]}`, quote(arguments))
	return bytes.Join([][]byte{deltaEvent(opening, "null"), deltaEvent(rest, "null"), deltaEvent("{}", `"tool_calls"`), []byte(endMarker)}, nil)
}

func responsesCall(id, tool, arguments string) []byte {
	return responseOf(fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":%s}`, id, tool, quote(arguments)))
}

func responsesAnswer(text string) []byte {
	return responseOf(fmt.Sprintf(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":%s}]}`, quote(text)))
}

func responseOf(item string) []byte {
	return []byte(`data: {"type":"response.output_item.done","item":` + item + "}\n\n" +
		`data: {"type":"response.completed","response":{"id":"r"}}` + "\n\n")
}
