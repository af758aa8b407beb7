package openai

import (
	"cmp"
	"maps"
	"strings"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/exit"
	"kumi/lib/wire"
	"kumi/prompts"
)

// chatBody returns the body of a request to the chat API.
func chatBody(provider string, request backend.Request, learnt quirks) ([][]byte, error) {
	b := newBody(request, chatParams(provider, request, learnt))
	if len(request.Tools) > 0 {
		b.tools(request.Tools)
	}
	b.raw(`,"messages":[`)
	messages := withPlainResults(request.Messages)
	for i, message := range messages {
		b.separate(i)
		if provider == "mistral" && i > 0 && message.Role == wire.User && messages[i-1].Role == wire.Tool { // which it refuses
			b.raw(`{"role":"assistant","content":` + string(wire.String(prompts.Notice("empty"))) + "},")
		}
		if err := b.message(provider, message); err != nil {
			return nil, err
		}
	}
	return b.end(), nil
}

func chatParams(provider string, request backend.Request, learnt quirks) map[string]wire.JSON {
	params := map[string]wire.JSON{"stream": wire.JSON("true")}
	if provider != "mistral" && !learnt.noStreamOptions { // mistral refuses it, and sends usage unasked
		params["stream_options"] = wire.JSON(`{"include_usage":true}`)
	}
	if provider == "openrouter" && strings.HasPrefix(request.Model, "anthropic/") {
		params["cache_control"] = wire.JSON(`{"type":"ephemeral"}`)
	}
	if kind, members := learnt.format(request.Schema); members != "" {
		params["response_format"] = wire.JSON(`{"type":"` + kind + `","json_schema":{` + members + `}}`)
	} else if kind != "" {
		params["response_format"] = wire.JSON(`{"type":"` + kind + `"}`)
	}
	if effort := learnt.effort(request.Reasoning); effort != "" {
		setEffort(params, provider, effort)
	}
	maps.Copy(params, request.Params)
	// It is the only name that OpenAI's reasoning models take.
	if provider == "openai" || provider == "azure" || learnt.newLimitName {
		rename(params, "max_tokens", "max_completion_tokens")
	}
	if provider == "mistral" {
		rename(params, "seed", "random_seed")
	}
	return params
}

func setEffort(params map[string]wire.JSON, provider, effort string) {
	switch provider {
	case "openrouter":
		params["reasoning"] = wire.JSON(`{"effort":"` + effort + `"}`)
	case "deepseek", "moonshot":
		params["thinking"] = wire.JSON(`{"type":"enabled"}`)
		if effort == noEffort {
			params["thinking"] = wire.JSON(`{"type":"disabled"}`)
		}
	case "llama.cpp", "local", "vllm": // where it is the chat template that decides
		params["chat_template_kwargs"] = wire.JSON(`{"enable_thinking":true,"reasoning_effort":"` + effort + `"}`)
		if effort == noEffort {
			params["chat_template_kwargs"] = wire.JSON(`{"enable_thinking":false}`)
		}
	default:
		params["reasoning_effort"] = wire.String(effort)
	}
}

func rename(params map[string]wire.JSON, from, to string) {
	if value, set := params[from]; set {
		delete(params, from)
		params[to] = value
	}
}

func (b *body) tools(tools []wire.ToolSpec) {
	b.raw(`,"tools":[`)
	for i, tool := range tools {
		b.separate(i)
		b.raw(`{"type":"function","function":{`)
		b.function(tool)
		b.raw("}}")
	}
	b.raw("]")
}

func (b *body) message(provider string, message backend.Message) error {
	b.raw(`{"role":`)
	b.string(message.Role)
	if len(message.Attachments) == 0 {
		b.member("content", message.Content)
	} else if err := b.parts(message); err != nil {
		return err
	}
	if message.ToolCallID != "" {
		b.member("tool_call_id", wire.String(message.ToolCallID))
	}
	kept, err := keptWith(message)
	if err != nil {
		return err
	}
	if len(kept.ReasoningDetails) > 0 {
		details, err := wire.Encode(kept.ReasoningDetails)
		if err != nil {
			return err
		}
		b.member("reasoning_details", details)
	}
	if len(message.ToolCalls) > 0 {
		// These two refuse a turn of calls without the field; groq refuses one with it.
		if provider == "deepseek" || provider == "moonshot" {
			kept.ReasoningField = "reasoning_content"
		}
		if kept.ReasoningField != "" {
			b.member(kept.ReasoningField, wire.String(message.Reasoning))
		}
		b.calls(message.ToolCalls, kept.ExtraContent)
	}
	b.raw("}")
	return nil
}

func (b *body) calls(calls []wire.ToolCall, extra []wire.JSON) {
	b.raw(`,"tool_calls":[`)
	for i, call := range calls {
		b.separate(i)
		b.raw(`{"type":"function","id":`)
		b.string(call.ID)
		b.raw(`,"function":{"name":`)
		b.string(call.Name)
		b.raw(`,"arguments":`)
		b.string(call.Arguments)
		b.raw("}")
		if i < len(extra) && extra[i].Kind() == '{' {
			b.member("extra_content", extra[i])
		}
		b.raw("}")
	}
	b.raw("]")
}

var audioFormats = map[string]string{"audio/wav": "wav", "audio/mpeg": "mp3"}

// parts writes the content of a message that has attachments.
func (b *body) parts(message backend.Message) error {
	b.raw(`,"content":[`)
	for i, attachment := range message.Attachments {
		b.separate(i)
		switch {
		case strings.HasPrefix(attachment.MIME, "image/"):
			b.raw(`{"type":"image_url","image_url":{"url":`)
			b.dataURL(attachment)
		case attachment.MIME == pdf:
			b.raw(`{"type":"file","file":{"filename":`)
			b.string(pdfName(attachment))
			b.raw(`,"file_data":`)
			b.dataURL(attachment)
		case audioFormats[attachment.MIME] != "":
			b.raw(`{"type":"input_audio","input_audio":{"format":"` + audioFormats[attachment.MIME] + `","data":`)
			b.base64("", attachment.Data)
		default:
			return exit.Errorf(exit.Usage, "this API takes no %s; attach an image, a PDF, or WAV or MP3 audio", attachment.MIME)
		}
		b.raw("}}")
	}
	if !isEmpty(message) {
		b.raw(`,{"type":"text"`)
		b.member("text", message.Content)
		b.raw("}")
	}
	b.raw("]")
	return nil
}

const pdf = "application/pdf"

// pdfName ends in .pdf, since OpenAI goes by the name.
func pdfName(attachment wire.Attachment) string {
	return strings.TrimSuffix(cmp.Or(attachment.Name, "attachment"), ".pdf") + ".pdf"
}

func isEmpty(message backend.Message) bool { return string(message.Content) == `""` }
