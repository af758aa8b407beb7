package markup

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/term"
	"kumi/lib/wire"
	"kumi/prompts"
)

const (
	callOpen    = "<tool_call>"
	callClose   = "</tool_call>"
	resultOpen  = "<tool_response>"
	resultClose = "</tool_response>"
)

// TextTools is a backend that carries tools, calls and results in plain
// messages, for a model whose API has no place for them.
type TextTools struct{ backend.Backend }

// Generate implements backend.Backend.
func (t TextTools) Generate(ctx context.Context, request backend.Request, stream backend.Stream) (backend.Result, error) {
	plain, err := withoutTools(request)
	if err != nil {
		return backend.Result{}, err
	}
	var calls strings.Builder
	opening, held, calling := "", "", false
	result, err := t.Backend.Generate(ctx, plain, func(delta backend.Delta) error {
		if len(opening) < len(resultOpen) {
			opening = strings.TrimLeft(opening+delta.Text, blanks)
		}
		if calling {
			calls.WriteString(delta.Text)
			delta.Text, delta.Held = "", delta.Held+len(delta.Text)
		} else if delta.Text, held, calling = cutTag(held+delta.Text, callOpen); calling {
			calls.WriteString(callOpen + held)
			held = ""
		}
		return stream(delta)
	})
	if calling {
		result.Calls, held = parseCalls(calls.String(), request.Tools[0].Name)
	}
	if streamErr := stream(backend.Delta{Text: held}); err == nil {
		err = streamErr
	}
	if err == nil && strings.HasPrefix(opening, resultOpen) {
		err = wire.Failf(wire.KindOther, "the model made up a tool's result in place of an answer; ask again, or choose a model that is trained for tools")
	}
	return result, err
}

// parseCalls returns the calls in text, and the text between them. A block that
// is not JSON becomes the arguments of a call, so that the model hears of its mistake.
func parseCalls(text, firstTool string) (calls []wire.ToolCall, prose string) {
	for {
		before, block, found := strings.Cut(text, callOpen)
		if said, _, invented := strings.Cut(before, resultOpen); invented {
			term.Warn("the model made up the result of its own call; leaving out the rest of its reply")
			before, found = said, false
		}
		if prose += before; !found {
			return calls, strings.TrimRight(prose, blanks)
		}
		// A command may itself mention the closing tag, so the JSON says where it ends.
		decoder := jsontext.NewDecoder(strings.NewReader(block))
		if value, err := decoder.ReadValue(); err == nil {
			for _, call := range gjson.ParseBytes(value).Array() {
				calls = append(calls, wire.ToolCall{Name: call.Get("name").Str, Arguments: call.Get("arguments").String()})
			}
			text = strings.TrimPrefix(strings.TrimLeft(block[decoder.InputOffset():], blanks), callClose)
			continue
		}
		block, text, _ = strings.Cut(block, callClose)
		calls = append(calls, wire.ToolCall{Name: firstTool, Arguments: block})
	}
}

func withoutTools(request backend.Request) (backend.Request, error) {
	tools, err := wire.Encode(request.Tools)
	if err != nil {
		return request, err
	}
	lesson := strings.NewReplacer("{{tools}}", string(tools), "{{call}}", sampleCall(request.Tools[0])).Replace(strings.TrimSpace(prompts.TextTools))
	messages := request.Messages
	if messages[0].Role == wire.System {
		lesson, messages = textOf(messages[0])+"\n\n"+lesson, messages[1:]
	}
	request.Tools, request.Messages = nil, []backend.Message{{Role: wire.System, Content: wire.String(lesson)}}
	for _, message := range messages {
		if message.Role == wire.Tool {
			result := strings.ReplaceAll(textOf(message), resultClose, `<\/tool_response>`)
			message.Role, message.Content = wire.User, wire.String(resultOpen+"\n"+result+"\n"+resultClose+"\n"+prompts.Notice("after-result"))
		}
		if len(message.ToolCalls) > 0 {
			text := textOf(message)
			for _, call := range message.ToolCalls {
				text += callOpen + spell(call) + callClose
			}
			message.Content = wire.String(text)
		}
		message.ToolCalls, message.ToolCallID = nil, ""
		request.Messages = append(request.Messages, message)
	}
	return request, nil
}

func spell(call wire.ToolCall) string {
	return fmt.Sprintf(`{"name": %s, "arguments": %s}`, wire.String(call.Name), call.Arguments)
}

// sampleCall names a real tool and its first argument. Shown a placeholder, a small model makes names up.
func sampleCall(tool wire.ToolSpec) string {
	arguments := "{}"
	if first := gjson.GetBytes(tool.Parameters, "properties.@keys.0"); first.Exists() {
		arguments = "{" + first.Raw + `: "..."}`
	}
	return spell(wire.ToolCall{Name: tool.Name, Arguments: arguments})
}

func textOf(message backend.Message) string { return wire.Unquoted(message.Content) }
