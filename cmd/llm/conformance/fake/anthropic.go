package fake

import (
	"encoding/base64"
	"strings"

	"github.com/tidwall/gjson"
)

// anthropic is Anthropic's Messages API.
type anthropic struct{}

const (
	claudeMaxOutput = 64000
	claudeCallID    = `[\w-]+`
)

func claudeFinishes(refusals, failures string) map[Outcome]string {
	return map[Outcome]string{Whole: "end_turn stop_sequence", Limited: "max_tokens", Refused: refusals, Failed: "model_context_window_exceeded " + failures}
}

func (anthropic) read(x *exchange) {
	x.at("/v1/messages")
	require(x.http.Header.Get("Anthropic-Version") == "2023-06-01", "the header anthropic-version is required")
	body := members(x.body, "model! messages! max_tokens! stream! system tools tool_choice thinking output_config cache_control temperature top_p stop_sequences")
	require(body.Get("model").Str == x.dialect.Model, "no such model")
	readThinking(x, body.Get("thinking"), body.Get("max_tokens"))
	output := optional(body.Get("output_config"), "effort format")
	checkEffort(x, output.Get("effort"))
	if asked := optional(output.Get("format"), "type! schema!"); asked.Exists() {
		oneOf(asked.Get("type"), "json_schema")
		x.Schema = claudeSchema(asked.Get("schema"))
	}
	require(strings.Count(body.Raw, `"cache_control":`) <= 4, "a maximum of 4 blocks with cache_control may be provided")
	x.Caches = body.Get("cache_control.type").Str == "ephemeral" || body.Get("messages.@reverse.0.content.@reverse.0.cache_control").Exists()
	for _, block := range textAsBlocks(body.Get("system")) {
		x.System += filled(members(block, "type! text! cache_control").Get("text"))
	}
	for _, tool := range body.Get("tools").Array() {
		members(tool, "name! input_schema! description cache_control eager_input_streaming type")
		require(tool.Get("input_schema.type").Str == "object", "input_schema must be of type object")
		x.Tools = append(x.Tools, Tool{matching(tool.Get("name"), nameForm), tool.Get("description").Str, compact(tool.Get("input_schema"))})
	}
	previous := ""
	for _, message := range list(body.Get("messages")) {
		m := Message{Role: oneOf(members(message, "role! content!").Get("role"), "user assistant")}
		blocks := textAsBlocks(message.Get("content"))
		require(len(blocks) > 0, "all messages must have non-empty content")
		require(blocks[0].Get("type").Str != "tool_result" || previous == assistant, "all results must be in the message after their calls")
		for i, block := range blocks {
			readClaudeBlock(x, &m, i, block)
		}
		require(m.signature == "" || message.Get("content.1.type").Str == "redacted_thinking", "thinking blocks cannot be left out")
		x.add(m)
		previous = m.Role
	}
	require(previous == user, "the conversation must end with a user message")
	uniqueIDs(x.Messages)
	x.checkBinding()
}

func textAsBlocks(content value) []value {
	if content.Type == gjson.String {
		return []value{gjson.Parse(`{"type":"text","text":` + content.Raw + "}")}
	}
	return content.Array()
}

func readClaudeBlock(x *exchange, m *Message, index int, block value) {
	kinds := map[string]string{user: "text image document tool_result", assistant: "text thinking redacted_thinking tool_use"}
	switch kind := oneOf(block.Get("type"), kinds[m.Role]); kind {
	case "image", "document":
		source := members(members(block, "type source! title cache_control").Get("source"), "type! media_type! data!")
		oneOf(source.Get("type"), "base64")
		mime := matching(source.Get("media_type"), map[string]string{"image": imageTypes, "document": pdfType}[kind])
		m.Files = append(m.Files, encodedFile(mime, source.Get("data")))
	case "thinking":
		require(index == 0, "thinking blocks cannot be moved")
		x.unsealThought(m, members(block, "type thinking! signature!").Get("signature"), block.Get("thinking").Str)
	case "redacted_thinking":
		require(members(block, "type data!").Get("data").Str == redacted(m.signature), "invalid data in redacted_thinking block")
	case "tool_use":
		members(block, "type id! name! input! cache_control caller")
		m.Calls = append(m.Calls, Call{matching(block.Get("id"), claudeCallID), matching(block.Get("name"), nameForm), compact(block.Get("input"))})
	case "tool_result":
		members(block, "type tool_use_id! content is_error cache_control")
		require(m.Text == "" && len(m.Files) == 0, "results must come first in their message")
		answer := Message{Role: user}
		if content := block.Get("content"); content.IsArray() {
			for i, inner := range content.Array() {
				readClaudeBlock(x, &answer, i, inner)
			}
		} else {
			answer.Text = content.Str
		}
		answer.Role, answer.Answers.ID = result, block.Get("tool_use_id").Str
		x.add(answer)
	default:
		m.say(filled(members(block, "type! text! cache_control citations").Get("text")))
	}
}

// redacted returns the hidden block that follows each signed thought.
func redacted(signature string) string {
	return base64.StdEncoding.EncodeToString([]byte("\xff\xfe" + signature))
}

// adaptive reports whether the model chooses for itself how long to think. The others take a budget.
func adaptive(x *exchange) bool { return strings.Contains(x.dialect.Model, "opus-4-7") }

func readThinking(x *exchange, thinking, limit value) {
	x.Limit = int(limit.Int())
	require(!limit.Exists() || x.Limit > 0 && (x.Limit <= claudeMaxOutput || adaptive(x) && x.Limit <= 2*claudeMaxOutput), "max_tokens is out of range")
	kinds := map[bool]string{true: "adaptive disabled", false: "enabled disabled"}
	switch oneOf(optional(thinking, "type! budget_tokens display").Get("type"), kinds[adaptive(x)]) {
	case "enabled":
		budget := int(thinking.Get("budget_tokens").Int())
		require(budget >= 1024 && budget < x.Limit, "budget_tokens must be at least 1024, and less than max_tokens")
		x.Reasons = true
	case "adaptive":
		members(thinking, "type display")
		x.Reasons = true
	}
}

func checkEffort(x *exchange, effort value) {
	require(oneOf(effort, "low medium high xhigh max") == "" || adaptive(x), "this model does not support the effort parameter")
}

func claudeSchema(schema value) string {
	closedSchema(schema, func(schema value) {
		members(schema, "type properties required additionalProperties items minItems enum const anyOf allOf $ref $defs description title format pattern default")
	})
	return compact(schema)
}

func (anthropic) write(x *exchange) string {
	send := func(format string, args ...any) { x.send(namedEvent(jsonf(format, args...))) }
	send(`{"type":"message_start","message":{"id":%s,"type":"message","role":"assistant","model":%s,"content":[],"stop_reason":null,"stop_sequence":null,`+
		`"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d,"output_tokens":1}}}`,
		x.id("msg_%d"), x.dialect.Model, InputTokens-CachedTokens-CacheWriteTokens, CachedTokens, CacheWriteTokens)
	send(`{"type":"ping"}`)
	index := 0
	block := func(start raw, deltas ...raw) {
		send(`{"type":"content_block_start","index":%d,"content_block":%s}`, index, start)
		for _, delta := range deltas {
			send(`{"type":"content_block_delta","index":%d,"delta":%s%s}`, index, delta, raw("     "[len(delta)%5:])) // as the service pads them
		}
		send(`{"type":"content_block_stop","index":%d}`, index)
		index++
	}
	if x.said.Thought != "" {
		block(`{"type":"thinking","thinking":"","signature":""}`, append(inPieces(`{"type":"thinking_delta","thinking":%s}`, x.said.Thought),
			jsonf(`{"type":"signature_delta","signature":%s}`, x.said.signature))...)
		block(jsonf(`{"type":"redacted_thinking","data":%s}`, redacted(x.said.signature)))
	}
	if x.said.Text != "" {
		block(`{"type":"text","text":""}`, inPieces(`{"type":"text_delta","text":%s}`, x.said.Text)...)
	}
	for _, call := range x.said.Calls {
		block(jsonf(`{"type":"tool_use","id":%s,"name":%s,"input":{}}`, call.ID, call.Name), inPieces(`{"type":"input_json_delta","partial_json":%s}`, unlessEmpty(call))...)
	}
	x.decide(namedEvent(jsonf(`{"type":"message_delta","delta":{"stop_reason":%s,"stop_sequence":null},"usage":{"output_tokens":%d}}`,
		x.finish("end_turn", "tool_use"), OutputTokens)))
	send(`{"type":"message_stop"}`)
	return sse
}

// unlessEmpty returns a call's arguments as Claude streams them: for none, nothing.
func unlessEmpty(call Call) string { return strings.TrimPrefix(call.Arguments, "{}") }

func inPieces(format, text string) (deltas []raw) {
	for _, piece := range pieces(text) {
		deltas = append(deltas, jsonf(format, piece))
	}
	return deltas
}

func (anthropic) complain(fault Fault, message string) (complaint, raw) {
	said := map[Fault]complaint{
		Overloaded: {529, "overloaded_error", "Overloaded"},
		Throttled:  {429, "rate_limit_error", "This request would exceed your rate limit of 30,000 input tokens per minute. Reduce the prompt length or the maximum tokens requested, or try again later."},
		Overflow:   {400, "invalid_request_error", "prompt is too long: 250000 tokens > 200000 maximum"},
		BadKey:     {401, "authentication_error", "invalid x-api-key"},
		NoModel:    {404, "not_found_error", "model: not found"},
		invalid:    {400, "invalid_request_error", message},
	}[fault]
	return said, jsonf(`{"type":"error","error":{"type":%s,"message":%s}}`, said.code, said.message)
}

func (a anthropic) interrupt(fault Fault) string {
	_, body := a.complain(fault, "")
	return namedEvent(body)
}
