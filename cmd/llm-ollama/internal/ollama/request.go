package ollama

import (
	"maps"
	"strconv"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

// request is a chat request in Ollama's form.
type request struct {
	model    string
	messages []message
	tools    []toolSpec
	// members are the params that go at the top level, and options the rest.
	members, options map[string]wire.JSON
	textBytes        int
	images           int
}

type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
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

func translate(generate wire.Generate[wire.Message]) (*request, error) {
	r := &request{model: generate.Model, members: map[string]wire.JSON{}, options: map[string]wire.JSON{}}
	toolNames := map[string]string{}
	for _, from := range generate.Messages {
		to := message{Role: from.Role, Content: from.Content, Thinking: from.Reasoning, ToolCallID: from.ToolCallID}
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
		r.textBytes += len(to.Content) + len(to.Thinking)
		r.images += len(to.Images)
	}
	for _, spec := range generate.Tools {
		r.tools = append(r.tools, toolSpec{"function", spec})
		r.textBytes += len(spec.Description) + len(spec.Parameters)
	}
	return r, r.setParams(generate.Params)
}

func checkImage(attachment wire.Attachment) error {
	if len(attachment.Data) == 0 {
		return exit.Errorf(exit.Usage, "Ollama takes no attachment by URL; download it, and attach the file")
	}
	if !strings.HasPrefix(attachment.MIME, "image/") {
		return exit.Errorf(exit.Usage, "Ollama takes only images as attachments, not %q; send its text instead", attachment.MIME)
	}
	return nil
}

func (r *request) setParams(params map[string]wire.JSON) error {
	if nested, set := params["options"]; set {
		var options map[string]wire.JSON
		if wire.Decode(nested, &options) != nil {
			return exit.Errorf(exit.Usage, "options is not an object; give each option by itself, as in -o temperature=0")
		}
		maps.Copy(r.options, options)
	}
	for name, value := range params {
		switch name {
		case "options":
		case "model", "messages", "tools", "stream", "truncate", "shift":
			return exit.Errorf(exit.Usage, "%s cannot be set as an option; leave it out", name)
		case "think", "format", "keep_alive", "logprobs", "top_logprobs":
			r.members[name] = value
		case "max_tokens", "max_completion_tokens":
			r.options["num_predict"] = value
		default:
			r.options[name] = value
		}
	}
	// Other APIs take a lone stop string, and Ollama only a list.
	if stop := r.options["stop"]; stop.Kind() == '"' {
		r.options["stop"] = wire.JSON("[" + string(stop) + "]")
	}
	return nil
}

// number returns an option that is a whole number, or 0.
func (r *request) number(option string) int {
	value, _ := strconv.Atoi(string(r.options[option]))
	return value
}

// body returns what is posted. A context of 0 leaves its size to the server.
func (r *request) body(context int) map[string]any {
	options := maps.Clone(r.options)
	if context > 0 {
		options["num_ctx"] = wire.JSON(strconv.Itoa(context))
	}
	body := map[string]any{"model": r.model, "messages": r.messages, "options": options, "truncate": false, "shift": false}
	if len(r.tools) > 0 {
		body["tools"] = r.tools
	}
	for name, value := range r.members {
		body[name] = value
	}
	return body
}
