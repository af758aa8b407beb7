package ollama

import (
	"cmp"
	"maps"
	"strconv"

	"kumi/lib/driver"
	"kumi/lib/exit"
	"kumi/lib/wire"
)

// request is a chat request in Ollama's form.
type request struct {
	model    string
	messages []message[wire.JSON]
	tools    []toolSpec
	// members are the params that go at the top level, and options the rest.
	members, options driver.Object
	textBytes        int
	images           int
}

type message[Content string | wire.JSON] struct {
	Role       string     `json:"role"`
	Content    Content    `json:"content"`
	Thinking   string     `json:"thinking,omitzero"`
	Images     [][]byte   `json:"images,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolName   string     `json:"tool_name,omitzero"`
	ToolCallID string     `json:"tool_call_id,omitzero"`
}

type toolCall struct {
	ID       string   `json:"id,omitzero"`
	Function function `json:"function"`
}

type function struct {
	Name      string    `json:"name"`
	Arguments wire.JSON `json:"arguments"`
}

type toolSpec struct {
	Type     string        `json:"type"`
	Function wire.ToolSpec `json:"function"`
}

func newRequest(model string) *request {
	return &request{model: model, members: driver.Object{}, options: driver.Object{}}
}

func translate(generate driver.Request) (*request, error) {
	r := newRequest(generate.Model)
	toolNames := map[string]string{}
	for _, from := range generate.Messages {
		to := message[wire.JSON]{Role: from.Role, Content: from.Content, Thinking: from.Reasoning, ToolCallID: from.ToolCallID}
		if from.Role == wire.Tool {
			to.ToolName = toolNames[from.ToolCallID]
		}
		for _, call := range from.ToolCalls {
			toolNames[call.ID] = call.Name
			to.ToolCalls = append(to.ToolCalls, toolCall{call.ID, function{call.Name, call.Object()}})
			r.textBytes += len(call.Arguments)
		}
		for _, attachment := range from.Attachments {
			if err := checkImage(attachment); err != nil {
				return nil, err
			}
			to.Images = append(to.Images, attachment.Data)
		}
		r.messages = append(r.messages, to)
		r.textBytes += max(0, len(to.Content)-len(`""`)) + len(to.Thinking)
		r.images += len(to.Images)
	}
	for _, spec := range generate.Tools {
		r.tools = append(r.tools, toolSpec{"function", spec})
		r.textBytes += len(spec.Description) + len(spec.Parameters)
	}
	if len(generate.Schema) > 0 {
		r.members["format"] = generate.Schema
	}
	// A model that cannot think takes false, and one that has no levels takes any as true.
	if generate.Reasoning == wire.ReasoningOff {
		r.members["think"] = false
	} else if generate.Reasoning != "" {
		r.members["think"] = generate.Reasoning
	}
	return r, r.setParams(generate.Params)
}

func checkImage(attachment wire.Attachment) error {
	switch attachment.MIME {
	case "image/png", "image/jpeg", "image/webp", "image/gif", "image/bmp", "image/tiff":
		return nil
	default:
		return exit.Errorf(exit.Usage, "Ollama cannot read %.200s (%.100s); convert it to text, PNG or JPEG", cmp.Or(attachment.Name, "the attachment"), attachment.MIME)
	}
}

func (r *request) setParams(params map[string]wire.JSON) error {
	if nested, set := params["options"]; set {
		var options map[string]wire.JSON
		if wire.Decode(nested, &options) != nil {
			return exit.Errorf(exit.Usage, "options is not an object; give each option by itself, as in -o temperature=0")
		}
		for name, value := range options {
			r.options.Set(name, value)
		}
	}
	for name, value := range params {
		switch name {
		case "options":
		case "model", "messages", "tools", "stream", "input", "truncate", "shift":
			return exit.Errorf(exit.Usage, "%s cannot be set as an option; leave it out", name)
		case "think", "format", "keep_alive", "logprobs", "top_logprobs", "dimensions":
			r.members.Set(name, value)
		case "max_tokens", "max_completion_tokens":
			r.options.Set("num_predict", value)
		case "stop":
			r.options.Set(name, driver.Listed(value))
		default:
			r.options.Set(name, value)
		}
	}
	return nil
}

// number returns an option that is a whole number, or 0.
func (r *request) number(option string) int {
	value, _ := strconv.Atoi(r.options.Given(option))
	return value
}

// body returns what is posted for a chat.
func (r *request) body(context int) driver.Object {
	body := r.common(context)
	body["messages"], body["shift"] = r.messages, false
	if len(r.tools) > 0 {
		body["tools"] = r.tools
	}
	return body
}

// common returns the members that a request for vectors has too. A context of 0 leaves its size to the server.
func (r *request) common(context int) driver.Object {
	options := maps.Clone(r.options)
	if context > 0 {
		options["num_ctx"] = context
	}
	body := driver.Object{"model": r.model, "options": options, "truncate": false}
	maps.Copy(body, r.members)
	return body
}
