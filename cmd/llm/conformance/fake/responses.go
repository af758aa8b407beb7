package fake

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// responses is OpenAI's Responses API.
type responses struct{}

func (responses) read(x *exchange) {
	x.at("/v1/responses")
	body := members(x.body, "model! input! stream! store instructions include tools tool_choice parallel_tool_calls text reasoning "+
		"max_output_tokens temperature top_p prompt_cache_key stream_options truncation")
	require(body.Get("model").Str == x.dialect.Model, "no such model")
	require(body.Get("store").Type == gjson.False, "store is not false, so the conversation would be kept")
	optional(body.Get("stream_options"), "include_obfuscation")
	x.System, x.Limit = body.Get("instructions").Str, int(body.Get("max_output_tokens").Int())
	require(x.Limit == 0 || x.Limit >= 16, "max_output_tokens must be at least 16")
	effort := oneOf(optional(body.Get("reasoning"), "effort summary").Get("effort"), "none low medium high xhigh")
	x.Reasons = effort != "" && effort != "none"
	if asked := optional(optional(body.Get("text"), "format verbosity").Get("format"), "type! name! schema! strict description"); asked.Exists() {
		oneOf(asked.Get("type"), "json_schema")
		x.Schema = openAISchema(asked, "schema")
	}
	for _, tool := range body.Get("tools").Array() {
		// Left out, strict is true, and makes the model fill in every optional argument.
		x.Tools = append(x.Tools, openAITool(members(tool, "type! name! parameters! strict! description")))
	}
	if input := body.Get("input"); input.Type == gjson.String {
		x.add(Message{Role: user, Text: input.Str})
		return
	}
	answer := Message{Role: assistant}
	for _, item := range list(body.Get("input")) {
		if !readOutputItem(x, &answer, item) {
			x.add(answer)
			answer = Message{Role: assistant}
			readInputItem(x, item)
		}
	}
	x.add(answer)
	for _, m := range x.Messages {
		require(m.signature == "" || m.Text != "" || len(m.Calls) > 0, "a reasoning item was provided without its required following item")
	}
}

// readOutputItem adds to answer an item that a model wrote, and reports whether it is one.
func readOutputItem(x *exchange, answer *Message, item value) bool {
	id := item.Get("id").Str
	switch kind := oneOf(item.Get("type"), "message reasoning function_call function_call_output"); {
	case kind == "reasoning":
		members(item, "type id summary! encrypted_content! content status")
		require(answer.Text == "" && len(answer.Calls) == 0, "reasoning follows what it led to")
		x.unseal(answer, item.Get("encrypted_content"))
	case kind == "function_call":
		members(item, "type id call_id! name! arguments! status")
		require(id == "" || strings.HasPrefix(id, "fc_"), "invalid id %s: expected one that begins with fc", id)
		answer.Calls = append(answer.Calls, Call{matching(item.Get("call_id"), ".{1,64}"), matching(item.Get("name"), nameForm), str(item.Get("arguments"))})
	case item.Get("role").Str == assistant:
		members(item, "type id role content! status phase")
		require(answer.signature == "" || item.Get("phase").Exists(), "the message has lost its phase")
		answer.say(openAIContent(item.Get("content"), "output_text").Text)
	default:
		return false
	}
	require(!strings.HasSuffix(id, reasoned) || answer.signature != "", "item %s was provided without its required reasoning item", id)
	return true
}

// reasoned ends the id of an item that follows reasoning.
const reasoned = "r"

func readInputItem(x *exchange, item value) {
	if item.Get("type").Str == "function_call_output" {
		m := openAIContent(members(item, "type id call_id! output! status").Get("output"), "input_text")
		m.Role, m.Answers.ID = result, item.Get("call_id").Str
		x.add(m)
		return
	}
	m := openAIContent(members(item, "type role! content!").Get("content"), "input_text")
	if m.Role = oneOf(item.Get("role"), "user system developer"); m.Role != user {
		x.System += m.Text
		return
	}
	x.add(m)
}

// itemStream sends the output items of one response.
type itemStream struct {
	*exchange
	output []raw
}

func (s *itemStream) event(kind, format string, args ...any) string {
	return namedEvent(jsonf(`{"type":%s,"sequence_number":%d,%s}`, "response."+kind, len(s.events), jsonf(format, args...)))
}

// item sends an item as it starts, then its text in pieces, and the item once it is done.
func (s *itemStream) item(prefix string, added, done raw, kind, member, text string) {
	id := s.id(prefix + "_%048d")
	if len(s.output) > 0 && s.said.Thought != "" {
		id += reasoned
	}
	s.send(s.event("output_item.added", `"output_index":%d,"item":{"id":%s,%s}`, len(s.output), id, added))
	index := map[string]raw{"rs": `,"summary_index":0`, "msg": `,"content_index":0,"logprobs":[]`}[prefix]
	place := jsonf(`"item_id":%s,"output_index":%d%s`, id, len(s.output), index)
	for _, piece := range pieces(text) {
		s.send(s.event(kind+".delta", `%s,"delta":%s`, place, piece))
	}
	s.send(s.event(kind+".done", `%s,%s:%s`, place, member, text))
	whole := jsonf(`{"id":%s,%s}`, id, done)
	s.send(s.event("output_item.done", `"output_index":%d,"item":%s`, len(s.output), whole))
	s.output = append(s.output, whole)
}

func (responses) write(x *exchange) string {
	s := &itemStream{exchange: x}
	head := jsonf(`"id":%s,"object":"response","created_at":1767225600,"model":%s`, x.id("resp_%d"), x.dialect.Model)
	x.send(s.event("created", `"response":{%s,"status":"in_progress","output":[],"error":null,"incomplete_details":null,"usage":null}`, head))
	if thought := x.said.Thought; thought != "" {
		var partial, encrypted raw
		if x.body.Get(`include.#(=="reasoning.encrypted_content")`).Exists() {
			partial, encrypted = jsonf(`,"encrypted_content":%s`, x.said.signature[:8]), jsonf(`,"encrypted_content":%s`, x.said.signature)
		}
		s.item("rs", `"type":"reasoning","summary":[]`+partial, jsonf(`"type":"reasoning","summary":[{"type":"summary_text","text":%s}]%s`, thought, encrypted),
			"reasoning_summary_text", "text", thought)
	}
	if text := x.said.Text; text != "" {
		const message = `"type":"message","role":"assistant","phase":%s,"status":%s,"content":[%s]`
		phase := map[bool]string{false: "final_answer", true: "commentary"}[len(x.said.Calls) > 0]
		s.item("msg", jsonf(message, phase, "in_progress", raw("")),
			jsonf(message, phase, "completed", jsonf(`{"type":"output_text","annotations":[],"logprobs":[],"text":%s}`, text)), "output_text", "text", text)
	}
	for _, call := range x.said.Calls {
		const function = `"type":"function_call","call_id":%s,"name":%s,"status":%s,"arguments":%s`
		s.item("fc", jsonf(function, call.ID, call.Name, "in_progress", ""), jsonf(function, call.ID, call.Name, "completed", call.Arguments),
			"function_call_arguments", "arguments", call.Arguments)
	}
	status, why := cmp.Or(x.reply.Finish, "completed"), raw(`"error":null,"incomplete_details":null`)
	if status == "failed" {
		why = `"error":{"code":"invalid_prompt","message":"The model failed to generate a response."},"incomplete_details":null`
	} else if status != "completed" {
		status, why = "incomplete", jsonf(`"error":null,"incomplete_details":{"reason":%s}`, status)
	}
	x.decide(s.event(status, `"response":{%s,"status":%s,%s,"output":%s,"usage":{"input_tokens":%d,"output_tokens":%d,"total_tokens":%d,`+
		`"input_tokens_details":{"cached_tokens":%d,"cache_write_tokens":%d},"output_tokens_details":{"reasoning_tokens":%d}}}`,
		head, status, why, s.output, InputTokens, OutputTokens, InputTokens+OutputTokens, CachedTokens, CacheWriteTokens, ReasoningTokens))
	return sse
}

func (responses) complain(fault Fault, message string) (complaint, raw) {
	return openAIChat.complain(fault, message)
}

func (r responses) interrupt(fault Fault) string {
	said, _ := r.complain(fault, "")
	return namedEvent(jsonf(`{"type":"error","sequence_number":99,"code":%s,"message":%s,"param":null}`, said.code, said.message))
}
