package openai

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/exit"
	"kumi/lib/wire"
)

// responsesParams turns storing off: the provider would otherwise keep every
// conversation. Reasoning then lasts across calls only if it comes back encrypted.
func responsesParams(request backend.Request, learnt quirks) map[string]wire.JSON {
	params := map[string]wire.JSON{"stream": wire.JSON("true"), "store": wire.JSON("false")}
	if !learnt.noEncryptedReasoning {
		params["include"] = wire.JSON(`["reasoning.encrypted_content"]`)
	}
	if kind, members := learnt.format(request.Schema); kind != "" {
		params["text"] = wire.JSON(strings.TrimSuffix(`{"format":{"type":"`+kind+`",`+members, ",") + "}}")
	}
	if effort := learnt.effort(request.Reasoning); effort == noEffort || effort != "" && learnt.noSummary {
		params["reasoning"] = wire.JSON(`{"effort":"` + effort + `"}`)
	} else if effort != "" {
		params["reasoning"] = wire.JSON(`{"effort":"` + effort + `","summary":"auto"}`)
	}
	for name, value := range request.Params {
		params[name] = merged(params[name], value)
	}
	if effort := params["reasoning_effort"]; effort.Kind() == '"' { // as the chat API spells it
		delete(params, "reasoning_effort")
		params["reasoning"] = merged(params["reasoning"], wire.JSON(`{"effort":`+string(effort)+"}"))
	}
	rename(params, "max_tokens", "max_output_tokens")
	rename(params, "max_completion_tokens", "max_output_tokens")
	return params
}

// merged returns over, with the members of under that it lacks if both are
// objects: -o text={"verbosity":"low"} must not take the schema away.
func merged(under, over wire.JSON) wire.JSON {
	var members, overriding map[string]wire.JSON
	if under.Kind() != '{' || over.Kind() != '{' || wire.Decode(under, &members) != nil || wire.Decode(over, &overriding) != nil {
		return over
	}
	maps.Copy(members, overriding)
	both, _ := wire.Encode(members) // every member came from valid JSON
	return both
}

// responsesBody returns the body of a request to the Responses API.
func responsesBody(request backend.Request, params map[string]wire.JSON, learnt quirks) ([][]byte, error) {
	b := newBody(request, params)
	if len(request.Tools) > 0 {
		b.raw(`,"tools":[`)
		for i, tool := range request.Tools {
			b.separate(i)
			if tool.Parameters == nil {
				tool.Parameters = wire.JSON(`{"type":"object","properties":{}}`)
			}
			b.raw(`{"type":"function","strict":false,`) // strict would make every argument required
			b.function(tool)
			b.raw("}")
		}
		b.raw("]")
	}
	messages := request.Messages
	if len(messages) > 0 && messages[0].Role == wire.System && params["instructions"] == nil {
		b.member("instructions", messages[0].Content)
		messages = messages[1:]
	}
	b.raw(`,"input":[`)
	list := &items{body: b}
	for _, message := range messages {
		kept, err := keptWith(message)
		switch {
		case err != nil:
		case kept.Model == request.Model && !learnt.noEncryptedReasoning && stillHolds(kept.Items, message):
			for _, item := range kept.Items {
				list.next().value(item)
			}
		default:
			err = list.message(message)
		}
		if err != nil {
			return nil, err
		}
	}
	return b.end(), nil
}

// stillHolds reports whether a message says what the items that it came from say.
func stillHolds(items []wire.JSON, message backend.Message) bool {
	var text strings.Builder
	var ids []string
	for _, item := range items {
		switch parsed := gjson.ParseBytes(item); parsed.Get("type").Str {
		case "message":
			text.WriteString(textOf(parsed))
		case "function_call":
			ids = append(ids, parsed.Get("call_id").Str)
		}
	}
	// A stored message may lose the blanks at its ends.
	same := strings.TrimSpace(text.String()) == strings.TrimSpace(wire.Unquoted(message.Content))
	return len(items) > 0 && same && slices.EqualFunc(ids, message.ToolCalls, func(id string, call wire.ToolCall) bool { return id == call.ID })
}

// items is the list of input items.
type items struct {
	*body
	count int
}

func (list *items) next() *body {
	list.separate(list.count)
	list.count++
	return list.body
}

func (list *items) message(message backend.Message) error {
	switch {
	case message.Role == wire.Tool:
		list.next().raw(`{"type":"function_call_output"`)
		list.member("call_id", wire.String(message.ToolCallID))
		if err := list.content("output", message); err != nil {
			return err
		}
	case !isEmpty(message) || len(message.ToolCalls) == 0:
		list.next().raw(`{"type":"message"`)
		list.member("role", wire.String(message.Role))
		if err := list.content("content", message); err != nil {
			return err
		}
	}
	for _, call := range message.ToolCalls {
		list.next().raw(`{"type":"function_call"`)
		list.member("call_id", wire.String(call.ID))
		list.member("name", wire.String(call.Name))
		list.member("arguments", wire.String(call.Arguments))
		list.raw("}")
	}
	return nil
}

// content writes an item's last member, and closes it.
func (list *items) content(name string, message backend.Message) error {
	if len(message.Attachments) == 0 {
		list.member(name, message.Content)
		list.raw("}")
		return nil
	}
	list.raw(`,"` + name + `":[`)
	for i, attachment := range message.Attachments {
		list.separate(i)
		switch {
		case strings.HasPrefix(attachment.MIME, "image/"):
			list.raw(`{"type":"input_image","detail":"auto","image_url":`)
		case attachment.MIME == pdf:
			list.raw(`{"type":"input_file"`)
			list.member("filename", wire.String(pdfName(attachment)))
			list.raw(`,"file_data":`)
		default:
			return exit.Errorf(exit.Usage, "the Responses API takes no %s; attach an image or a PDF", attachment.MIME)
		}
		list.dataURL(attachment)
		list.raw("}")
	}
	if !isEmpty(message) {
		list.raw(`,{"type":"input_text"`)
		list.member("text", message.Content)
		list.raw("}")
	}
	list.raw("]}")
	return nil
}

// limitOf returns the token limit that a request sets, or 0.
func limitOf(request backend.Request) int {
	return int(gjson.ParseBytes(responsesParams(request, quirks{})["max_output_tokens"]).Int())
}
