package fake

import (
	"encoding/base64"
	"net/http"
)

// ollama is Ollama's own API.
type ollama struct{}

var ollamaFacts = map[string]string{
	"/api/ps":   `{"models":[]}`,
	"/api/show": `{"capabilities":["completion","tools","thinking","vision"],"model_info":{"general.architecture":"qwen3","qwen3.context_length":40960}}`,
}

func (ollama) read(x *exchange) {
	x.at("/api/chat")
	body := members(x.body, "model! messages! stream tools format options think keep_alive truncate! shift!")
	require(body.Get("model").Str == x.dialect.Model, "no such model")
	require(!body.Get("truncate").Bool() && !body.Get("shift").Bool(), "a long prompt would be cut in silence")
	x.Limit = int(optional(body.Get("options"), "num_predict num_ctx temperature top_p stop seed").Get("num_predict").Int())
	if think := body.Get("think"); think.Exists() {
		x.Reasons = think.Raw == "true" || think.Raw != "false" && oneOf(think, "low medium high") != ""
	}
	if body.Get("format").Exists() {
		x.Schema = compact(body.Get("format"))
	}
	for _, tool := range body.Get("tools").Array() {
		x.Tools = append(x.Tools, openAITool(members(members(tool, "type! function!").Get("function"), "name! description parameters!")))
	}
	for _, message := range list(body.Get("messages")) {
		members(message, "role! content thinking images tool_calls tool_name tool_call_id")
		m := Message{Role: oneOf(message.Get("role"), "system user assistant tool"), Text: message.Get("content").Str, Thought: message.Get("thinking").Str}
		for _, image := range message.Get("images").Array() {
			content, _ := base64.StdEncoding.DecodeString(image.Str)
			m.Files = append(m.Files, File(matching(quoted(http.DetectContentType(content)), imageTypes), content))
		}
		for _, call := range message.Get("tool_calls").Array() {
			function := members(members(call, "id function!").Get("function"), "index name! arguments!")
			m.Calls = append(m.Calls, Call{call.Get("id").Str, function.Get("name").Str, compact(function.Get("arguments"))})
		}
		switch m.Role {
		case "system":
			x.System += m.Text
			continue
		case "tool":
			m.Role, m.Answers = result, Call{ID: message.Get("tool_call_id").Str, Name: str(message.Get("tool_name"))}
		}
		x.add(m)
	}
}

func (ollama) write(x *exchange) string {
	line := func(message, rest raw) string {
		return string(jsonf(`{"model":%s,"created_at":"2026-01-01T00:00:00Z","message":{"role":"assistant",%s},%s}`, x.dialect.Model, message, rest)) + "\n"
	}
	messages := append(inPieces(`"content":"","thinking":%s`, x.said.Thought), inPieces(`"content":%s`, x.said.Text)...)
	for i, call := range x.said.Calls {
		messages = append(messages, jsonf(`"content":"","tool_calls":[{"id":%s,"function":{"index":%d,"name":%s,"arguments":%s}}]`, call.ID, i, call.Name, raw(call.Arguments)))
	}
	for _, message := range messages {
		x.send(line(message, `"done":false`))
	}
	x.decide(line(`"content":""`, jsonf(`"done":true,"done_reason":%s,"prompt_eval_count":%d,"prompt_eval_cached_count":%d,"eval_count":%d`,
		x.finish("stop", "stop"), InputTokens, CachedTokens, OutputTokens)))
	return "application/x-ndjson"
}

func (ollama) complain(fault Fault, message string) (complaint, raw) {
	said := map[Fault]complaint{
		Overloaded: {status: 503, message: "server busy, please try again.  maximum pending requests exceeded"},
		Throttled:  {status: 429, message: "too many concurrent requests"},
		Overflow:   {status: 400, message: "the input length exceeds the context length"},
		BadKey:     {status: 401, message: "unauthorized"},
		NoModel:    {status: 404, message: "model 'qwen3' not found"},
		invalid:    {status: 400, message: message},
	}[fault]
	return said, jsonf(`{"error":%s}`, said.message)
}

func (o ollama) interrupt(fault Fault) string {
	_, body := o.complain(fault, "")
	return string(body) + "\n"
}
