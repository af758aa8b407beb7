package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/wire"
)

// messageOf reads kumi's message or OpenAI's. An opaque block stays behind, since nothing says what it signs.
func messageOf(r record) (Message, error) {
	var fields struct {
		Role        string            `json:"role"`
		Attachments []wire.Attachment `json:"attachments"`
		ToolCallID  string            `json:"tool_call_id"`
		Cut         bool              `json:"cut"`
		Model       string            `json:"model"`
		Usage       *wire.Usage       `json:"usage"`
	}
	if err := wire.Decode([]byte(r.Raw), &fields); err != nil {
		return Message{}, err
	}
	message := Message{Cut: fields.Cut, Model: fields.Model, Usage: fields.Usage, Place: r.place, Message: wire.Message{
		Role: strings.ToLower(fields.Role), Attachments: fields.Attachments, ToolCallID: fields.ToolCallID,
		Reasoning: cmp.Or(r.Get("reasoning").Str, r.Get("reasoning_content").Str, r.Get("thinking").Str),
	}}
	switch message.Role {
	case "":
		return message, unreadObject(r.Result)
	case "developer":
		message.Role = wire.System
	case "function": // the result of a function_call, which has no id
		message.Role = wire.Tool
	}
	if err := wire.CheckRole(message.Role); err != nil {
		return message, err
	}
	for _, call := range append(r.Get("tool_calls").Array(), r.Get("function_call").Array()...) {
		function := call
		if nested := call.Get("function"); nested.Exists() {
			function = nested
		}
		if function.Get("name").Str == "" {
			return message, errors.New("a call has no name")
		}
		message.ToolCalls = append(message.ToolCalls, wire.ToolCall{ID: call.Get("id").Str, Name: function.Get("name").Str, Arguments: function.Get("arguments").String()})
	}
	for _, image := range r.Get("images").Array() { // Ollama's are base64, and OpenRouter's are parts
		message.Attachments = append(message.Attachments, wire.Attachment{URL: cmp.Or(image.Get("image_url.url").Str, "data:;base64,"+image.Str)})
	}
	content := r.Get("content")
	if refusal := r.Get("refusal"); content.String() == "" && refusal.Str != "" {
		content = refusal
	}
	if content.Type == gjson.Null && len(message.ToolCalls)+len(message.Attachments) == 0 {
		return message, errors.New("it has no content")
	}
	err := readContent(content, &message.Message)
	return message, err
}

func readContent(content gjson.Result, message *wire.Message) error {
	var texts []string
	for _, part := range content.Array() {
		var attachment wire.Attachment
		switch kind := part.Get("type").Str; {
		case part.Type == gjson.String:
			texts = append(texts, part.Str)
			continue
		case kind == "text", kind == "input_text", kind == "output_text", kind == "refusal":
			if text := part.Get("[text,refusal].0"); text.Type == gjson.String {
				texts = append(texts, text.Str)
				continue
			}
		case kind == "image_url", kind == "input_image":
			attachment.URL = cmp.Or(part.Get("image_url.url").Str, part.Get("image_url").Str)
		case kind == "input_audio":
			attachment.URL = "data:;base64," + part.Get("input_audio.data").Str
		case kind == "file":
			attachment.URL, attachment.Name = part.Get("file.file_data").Str, part.Get("file.filename").Str
		}
		if attachment.URL == "" {
			return fmt.Errorf("its content holds %.60s, which is not text, an image, audio or a file's data", strings.Join(strings.Fields(part.Raw), " "))
		}
		message.Attachments = append(message.Attachments, attachment)
	}
	message.Content = strings.Join(texts, "\n\n")
	return nil
}
