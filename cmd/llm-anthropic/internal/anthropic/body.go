package anthropic

import (
	"cmp"
	"maps"
	"slices"

	"kumi/lib/claude"
	"kumi/lib/driver"
	"kumi/lib/exit"
	"kumi/lib/wire"
)

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

type block struct {
	Type      string    `json:"type"`
	Text      wire.JSON `json:"text,omitzero"`
	Thinking  wire.JSON `json:"thinking,omitzero"`
	Signature *string   `json:"signature,omitzero"`
	Data      string    `json:"data,omitzero"`
	ID        string    `json:"id,omitzero"`
	Name      string    `json:"name,omitzero"`
	Input     wire.JSON `json:"input,omitzero"`
	ToolUseID string    `json:"tool_use_id,omitzero"`
	Content   wire.JSON `json:"content,omitzero"`
	Title     string    `json:"title,omitzero"`
	Source    *source   `json:"source,omitzero"`
	Cache     wire.JSON `json:"cache_control,omitzero"`
}

type source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

type tool struct {
	Name        string    `json:"name"`
	Description string    `json:"description,omitzero"`
	InputSchema wire.JSON `json:"input_schema"`
}

// encode returns the body for r, once fit has suited it to its path.
func encode(r *claude.Request, fit func(driver.Object)) ([]byte, error) {
	messages := make([]message, len(r.Turns))
	for i, turn := range r.Turns {
		messages[i] = message{turn.Role, make([]block, len(turn.Blocks))}
		for j, given := range turn.Blocks {
			var err error
			if messages[i].Content[j], err = blockOf(given); err != nil {
				return nil, err
			}
		}
	}
	body := driver.Object{"model": r.Model, "messages": messages}
	if r.MaxTokens > 0 {
		body["max_tokens"] = r.MaxTokens
	}
	if r.CachesTurns() {
		body["cache_control"] = r.Cache // the server moves this mark to the end of the history
	}
	if len(r.System) > 0 {
		system := make([]block, len(r.System))
		for i, text := range r.System {
			system[i] = block{Type: "text", Text: text}
		}
		system[len(system)-1].Cache = r.Cache // and this one serves other conversations too
		body["system"] = system
	}
	if len(r.Tools) > 0 {
		tools := make([]tool, len(r.Tools))
		for i, spec := range r.Tools {
			tools[i] = tool{spec.Name, spec.Description, claude.InputSchema(spec)}
		}
		body["tools"] = tools
	}
	thinking, effort := r.Thinking()
	if thinking != nil {
		body["thinking"] = thinking
	}
	if effort != "" {
		claude.Within(body, "output_config")["effort"] = effort
	}
	if r.Format != nil {
		claude.Within(body, "output_config")["format"] = driver.Object{"type": "json_schema", "schema": r.Format}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		if name == "stop" {
			body.Set("stop_sequences", r.Params[name])
		} else {
			claude.Merge(body, name, r.Params[name])
		}
	}
	fit(body)
	return wire.Encode(body)
}

func blockOf(given claude.Block) (block, error) {
	b := block{Type: string(given.Kind)}
	switch given.Kind {
	case claude.Text:
		b.Text = given.Text
	case claude.Thinking:
		b.Thinking, b.Signature = given.Text, new(given.Signature)
	case claude.Redacted:
		b.Data = given.Signature
	case claude.Call:
		b.ID, b.Name, b.Input = given.Call.ID, given.Call.Name, given.Call.Object()
	case claude.Result:
		b.ToolUseID, b.Content = given.Call.ID, given.Text
	case claude.Attachment:
		return attached(given.Attachment)
	}
	return b, nil
}

func attached(file wire.Attachment) (block, error) {
	content := &source{"base64", file.MIME, file.Data}
	switch file.MIME {
	case "image/jpeg", "image/png", "image/gif", "image/webp":
		return block{Type: "image", Source: content}, nil
	case "application/pdf":
		return block{Type: "document", Title: file.Name, Source: content}, nil
	}
	return block{}, exit.Errorf(exit.Usage, "%s is %s, which Anthropic's API does not take; convert it to text, PDF, PNG, JPEG, GIF or WebP",
		cmp.Or(file.Name, "an attachment"), cmp.Or(file.MIME, "of no known type"))
}
