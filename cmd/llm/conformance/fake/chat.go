package fake

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// chat is OpenAI's chat completions, as one service speaks it.
type chat struct {
	path string
	// options are the members of a request beyond those that all services take, and echoes those of an answer that is sent back.
	options, echoes string
	// thought is the member of a delta that holds reasoning.
	thought string
	callID  string
	// overflow is the message for a prompt that is too long.
	overflow string
}

const (
	openAIOptions  = "max_completion_tokens stream_options reasoning_effort prompt_cache_key store seed"
	openAIOverflow = "Your input exceeds the context window of this model. Please adjust your input and try again."
)

var (
	openAIChat     = chat{path: "/v1", options: openAIOptions, callID: ".{1,40}", overflow: openAIOverflow}
	azureChat      = chat{path: "/openai/v1", options: openAIOptions, callID: ".{1,40}", overflow: openAIOverflow}
	openRouterChat = chat{
		path: "/v1", options: openAIOptions + " max_tokens reasoning cache_control usage", echoes: "reasoning reasoning_details", thought: "reasoning",
		callID: ".+", overflow: "This endpoint's maximum context length is 200000 tokens. However, you requested about 250000 tokens.",
	}
	moonshotChat = chat{
		path: "/v1", options: openAIOptions + " max_tokens thinking", echoes: "reasoning_content", thought: "reasoning_content",
		callID: ".+", overflow: "Invalid request: Your request exceeded model token limit: 262144",
	}
	groqChat = chat{
		path: "/v1", options: "max_tokens max_completion_tokens stream_options reasoning_effort", echoes: "reasoning", thought: "reasoning",
		callID: ".+", overflow: "Please reduce the length of the messages or completion.",
	}
	mistralChat = chat{
		path: "/v1", options: "max_tokens random_seed reasoning_effort", callID: "[a-zA-Z0-9]{9}",
		overflow: "Prompt contains 140000 tokens and 0 draft tokens, too large for model with 131072 maximum context length",
	}
)

func chatFinishes(failures string) map[Outcome]string {
	return map[Outcome]string{Whole: "stop", Limited: "length", Refused: "content_filter", Failed: failures}
}

func (c chat) read(x *exchange) {
	x.at(c.path + "/chat/completions")
	body := members(x.body, "model! messages! stream! tools tool_choice parallel_tool_calls response_format temperature top_p stop "+c.options)
	require(body.Get("model").Str == x.dialect.Model, "no such model")
	x.Limit = int(cmp.Or(body.Get("max_completion_tokens").Int(), body.Get("max_tokens").Int()))
	effort := cmp.Or(oneOf(body.Get("reasoning_effort"), "none minimal low medium high xhigh max"), body.Get("reasoning.effort").Str, "none")
	x.Reasons, x.Caches = effort != "none" || body.Get("thinking.type").Str == "enabled", body.Get("cache_control.type").Str == "ephemeral"
	if asked := optional(body.Get("response_format"), "type! json_schema!"); asked.Exists() {
		oneOf(asked.Get("type"), "json_schema")
		x.Schema = openAISchema(members(asked.Get("json_schema"), "name! schema! strict description"), "schema")
	}
	if body.Get("tools").Exists() {
		for _, tool := range list(body.Get("tools")) {
			oneOf(members(tool, "type! function!").Get("type"), "function")
			x.Tools = append(x.Tools, openAITool(members(tool.Get("function"), "name! description parameters strict")))
		}
	}
	for _, message := range list(body.Get("messages")) {
		c.readMessage(x, oneOf(message.Get("role"), "system developer user assistant tool"), message)
	}
}

func (c chat) readMessage(x *exchange, role string, message value) {
	m := openAIContent(message.Get("content"), "text")
	m.Role = role
	require(role == user || len(m.Files) == 0, "only a user's message can hold a file")
	switch role {
	case "system", "developer":
		members(message, "role! content! name")
		x.System += m.Text
		return
	case user:
		members(message, "role! content! name")
	case "tool":
		members(message, "role! content! tool_call_id! name")
		m.Role, m.Answers.ID = result, matching(message.Get("tool_call_id"), c.callID)
	case assistant:
		members(message, "role! content tool_calls refusal name "+c.echoes)
		if message.Get("tool_calls").Exists() {
			for _, call := range list(message.Get("tool_calls")) {
				function := members(members(call, "id! type! function!").Get("function"), "name! arguments!")
				m.Calls = append(m.Calls, Call{matching(call.Get("id"), c.callID), matching(function.Get("name"), nameForm), str(function.Get("arguments"))})
			}
		}
		mayBeEmpty := c != mistralChat && c != moonshotChat && message.Get("content").Type == gjson.String
		require(m.Text != "" || len(m.Calls) > 0 || mayBeEmpty, "an assistant's message needs content or tool_calls")
		m.Thought = message.Get("reasoning_content").Str
		require(c != moonshotChat || len(m.Calls) == 0 || message.Get("reasoning_content").Exists(),
			"thinking is enabled but reasoning_content is missing in assistant tool call message")
		if details := message.Get("reasoning_details"); details.Exists() {
			require(len(list(details)) == 1, "the pieces of one thought must come back as one: %s", details.Raw)
			x.unsealThought(&m, details.Get("0.signature"), details.Get("0.text").Str)
		}
	}
	x.add(m)
}

// openAIContent reads a string, or the parts of either of OpenAI's APIs, in which text is of the given type.
func openAIContent(content value, text string) (m Message) {
	if content.Type == gjson.String || content.Type == gjson.Null {
		return Message{Text: content.Str}
	}
	kinds := map[string]string{"text": "text image_url file", "input_text": "input_text input_image input_file", "output_text": "output_text"}
	for _, part := range list(content) {
		switch oneOf(part.Get("type"), kinds[text]) {
		case "image_url":
			m.Files = append(m.Files, dataURL(members(members(part, "type image_url!").Get("image_url"), "url! detail").Get("url"), imageTypes))
		case "file":
			m.Files = append(m.Files, dataURL(members(members(part, "type file!").Get("file"), "filename! file_data!").Get("file_data"), pdfType))
		case "input_image":
			m.Files = append(m.Files, dataURL(members(part, "type image_url! detail").Get("image_url"), imageTypes))
		case "input_file":
			m.Files = append(m.Files, dataURL(members(part, "type filename! file_data!").Get("file_data"), pdfType))
		case "output_text":
			m.say(str(members(part, "type text! annotations logprobs").Get("text")))
		default:
			m.say(str(members(part, "type! text!").Get("text")))
		}
	}
	return m
}

func openAITool(function value) Tool {
	return Tool{function.Get("name").Str, function.Get("description").Str, openAISchema(function, "parameters")}
}

// openAISchema reads the schema that is the given member of a format or a tool.
func openAISchema(named value, member string) string {
	matching(named.Get("name"), nameForm)
	schema := named.Get(member)
	require(schema.Get("type").Str == "object", "a schema must be of type object")
	if named.Get("strict").Bool() {
		closedSchema(schema, func(schema value) {
			require(len(schema.Get("required").Array()) == len(schema.Get("properties").Map()), "required must hold every property of %s", schema.Raw)
		})
	}
	return compact(schema)
}

func (c chat) write(x *exchange) string {
	head := jsonf(`"id":%s,"object":"chat.completion.chunk","created":1767225600,"model":%s`, x.id("chatcmpl-%d"), x.dialect.Model)
	delta := func(format string, args ...any) {
		x.send(dataEvent(jsonf(`{%s,"choices":[{"index":0,"delta":{%s},"finish_reason":null}]}`, head, jsonf(format, args...))))
	}
	switch c {
	case azureChat:
		x.send(dataEvent(`{"choices":[],"created":0,"id":"","model":"","object":"","prompt_filter_results":[{"prompt_index":0,"content_filter_results":{}}]}`))
	case openRouterChat:
		x.send(": OPENROUTER PROCESSING\n\n")
	}
	delta(`"role":"assistant","content":""`)
	const detail = `"reasoning_details":[{"type":"reasoning.text","format":"anthropic-claude-v1","index":0,%s:%s}]`
	for _, piece := range pieces(x.said.Thought) {
		if c == openRouterChat {
			delta(`"reasoning":%s,`+detail, piece, "text", piece)
		} else if c.thought != "" {
			delta(`%s:%s`, c.thought, piece)
		}
	}
	if c == openRouterChat && x.said.Thought != "" {
		delta(detail, "signature", x.said.signature)
	}
	for _, piece := range pieces(x.said.Text) {
		delta(`"content":%s`, piece)
	}
	for i, call := range x.said.Calls {
		delta(`"tool_calls":[{"index":%d,"id":%s,"type":"function","function":{"name":%s,"arguments":""}}]`, i, call.ID, call.Name)
		for _, piece := range pieces(call.Arguments) {
			delta(`"tool_calls":[{"index":%d,"function":{"arguments":%s}}]`, i, piece)
		}
	}
	usage := jsonf(`"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d,"cache_write_tokens":%d},`+
		`"completion_tokens_details":{"reasoning_tokens":%d}}`,
		InputTokens, OutputTokens, InputTokens+OutputTokens, CachedTokens, x.counted("written", CacheWriteTokens), x.counted("reasoning", ReasoningTokens))
	beside := map[chat]raw{mistralChat: "," + usage, groqChat: `,"x_groq":{` + usage + "}"}[c]
	x.decide(dataEvent(jsonf(`{%s,"choices":[{"index":0,"delta":{},"finish_reason":%s}]%s}`, head, x.finish("stop", "tool_calls"), beside)))
	if beside == "" && (c == openRouterChat || x.body.Get("stream_options.include_usage").Bool()) {
		x.send(dataEvent(jsonf(`{%s,"choices":[],%s}`, head, usage)))
	}
	x.send(dataEvent("[DONE]"))
	return sse
}

func (x *exchange) counted(kind string, tokens int) int {
	if strings.Contains(x.dialect.Counts, kind) {
		return tokens
	}
	return 0
}

func (c chat) complain(fault Fault, message string) (complaint, raw) {
	said := map[Fault]complaint{
		Overloaded: {503, "server_error", "The server had an error while processing your request. Sorry about that!"},
		Throttled:  {429, "rate_limit_exceeded", "Rate limit reached on tokens per min (TPM): Limit 30000, Used 29000, Requested 2000."},
		Overflow:   {400, "invalid_request_error", c.overflow},
		BadKey:     {401, "invalid_api_key", "Incorrect API key provided."},
		NoModel:    {404, "model_not_found", "The model does not exist or you do not have access to it."},
		invalid:    {400, "invalid_request_error", message},
	}[fault]
	if c == openRouterChat {
		return said, jsonf(`{"error":{"code":%d,"message":%s}}`, said.status, said.message)
	}
	return said, jsonf(`{"error":{"message":%s,"type":%s,"param":null,"code":%[2]s}}`, said.message, said.code)
}

func (c chat) interrupt(fault Fault) string {
	_, body := c.complain(fault, "")
	return dataEvent(body)
}
