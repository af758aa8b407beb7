package fake

import (
	"strings"

	"github.com/tidwall/gjson"
)

// bedrock is AWS's Converse API, in front of Claude.
type bedrock struct{}

const bedrockModel = "eu.anthropic.claude-sonnet-4-5-20250929-v1:0"

var bedrockFinishes = claudeFinishes("guardrail_intervened content_filtered", "malformed_model_output malformed_tool_use")

func (bedrock) read(x *exchange) {
	x.at("/model/" + strings.ReplaceAll(x.dialect.Model, ":", "%3A") + "/converse-stream")
	body := members(x.body, "messages! system toolConfig inferenceConfig outputConfig additionalModelRequestFields")
	readThinking(x, optional(body.Get("additionalModelRequestFields"), "thinking anthropic_beta top_k").Get("thinking"),
		optional(body.Get("inferenceConfig"), "maxTokens temperature topP stopSequences").Get("maxTokens"))
	output := optional(body.Get("outputConfig"), "effort textFormat")
	checkEffort(x, output.Get("effort"))
	if asked := optional(output.Get("textFormat"), "type! structure!"); asked.Exists() {
		oneOf(asked.Get("type"), "json_schema")
		x.Schema = claudeSchema(gjson.Parse(str(members(asked.Get("structure.jsonSchema"), "schema! name description").Get("schema"))))
	}
	require(strings.Count(body.Raw, `"cachePoint":`) <= 4, "a maximum of 4 cache points may be provided")
	x.Caches = body.Get("messages.@reverse.0.content.@reverse.0.cachePoint.type").Str == "default"
	for _, block := range body.Get("system").Array() {
		if kind, text := union(block, "text cachePoint"); kind == "text" {
			x.System += filled(text)
		}
	}
	if tools := optional(body.Get("toolConfig"), "tools! toolChoice"); tools.Exists() {
		for _, tool := range list(tools.Get("tools")) {
			if kind, spec := union(tool, "toolSpec cachePoint"); kind == "toolSpec" {
				members(spec, "name! inputSchema! description strict")
				require(spec.Get("description").Raw != `""` && spec.Get("inputSchema.json.type").Str == "object", "invalid toolSpec %s", spec.Raw)
				x.Tools = append(x.Tools, Tool{matching(spec.Get("name"), nameForm), spec.Get("description").Str, compact(spec.Get("inputSchema.json"))})
			}
		}
	}
	previous, documents := assistant, map[string]bool{}
	for _, message := range list(body.Get("messages")) {
		m := Message{Role: oneOf(members(message, "role! content!").Get("role"), "user assistant")}
		require(m.Role != previous, "a conversation must start with a user message, and alternate between user and assistant roles")
		for i, block := range list(message.Get("content")) {
			readBedrockBlock(x, &m, i, block)
		}
		for _, name := range message.Get("content.#.document.name").Array() {
			require(!documents[name.Str] && m.Text != "", "a document needs a name of its own, and a text block beside it")
			documents[name.Str] = true
		}
		require(m.signature == "" || message.Get("content.1.reasoningContent.redactedContent").Exists(), "thinking blocks cannot be left out")
		require(len(m.Calls) == 0 || len(x.Tools) > 0, "The toolConfig field must be defined when using toolUse and toolResult content blocks.")
		x.add(m)
		previous = m.Role
	}
	require(previous == user, "the conversation must end with a user message")
	uniqueIDs(x.Messages)
	x.checkBinding()
}

// union reads an object that has exactly one of the members.
func union(object value, names string) (name string, content value) {
	require(len(members(object, names).Map()) == 1, "expected exactly one of %s in %.200s", names, object.Raw)
	return object.Get("@keys.0").Str, object.Get("@values.0")
}

func readBedrockBlock(x *exchange, m *Message, index int, block value) {
	kinds := map[string]string{user: "text image document toolResult cachePoint", assistant: "text reasoningContent toolUse cachePoint", result: "text image"}
	switch kind, content := union(block, kinds[m.Role]); kind {
	case "text":
		m.say(filled(content))
	case "image":
		format := oneOf(members(content, "format! source!").Get("format"), "png jpeg gif webp")
		m.Files = append(m.Files, encodedFile("image/"+format, content.Get("source.bytes")))
	case "document":
		matching(members(content, "format! name! source!").Get("name"), `([a-zA-Z0-9()\[\]-] ?){1,200}`)
		m.Files = append(m.Files, encodedFile("application/"+oneOf(content.Get("format"), "pdf"), content.Get("source.bytes")))
	case "reasoningContent":
		if kind, thought := union(content, "reasoningText redactedContent"); kind == "reasoningText" {
			require(index == 0, "thinking blocks cannot be moved")
			x.unsealThought(m, members(thought, "text! signature!").Get("signature"), thought.Get("text").Str)
		} else {
			require(thought.Str == redacted(m.signature), "invalid redactedContent")
		}
	case "toolUse":
		members(content, "toolUseId! name! input!")
		m.Calls = append(m.Calls, Call{matching(content.Get("toolUseId"), nameForm), matching(content.Get("name"), nameForm), compact(content.Get("input"))})
	case "toolResult":
		require(m.Text == "" && len(m.Files) == 0, "results must come first in their message")
		answer := Message{Role: result, Answers: Call{ID: members(content, "toolUseId! content! status").Get("toolUseId").Str}}
		for i, inner := range content.Get("content").Array() {
			readBedrockBlock(x, &answer, i, inner)
		}
		x.add(answer)
	}
}

func (bedrock) write(x *exchange) string {
	event := func(kind, format string, args ...any) string {
		// The service pads each event with the member p.
		members := jsonf(format, args...)
		return frame("{"+members+jsonf(`,"p":%s}`, "abcdefgh"[:len(members)%8+1]), ":event-type", kind, ":content-type", "application/json", ":message-type", "event")
	}
	x.send(event("messageStart", `"role":"assistant"`))
	index := 0
	block := func(deltas ...raw) {
		for _, delta := range deltas {
			x.send(event("contentBlockDelta", `"contentBlockIndex":%d,"delta":%s`, index, delta))
		}
		x.send(event("contentBlockStop", `"contentBlockIndex":%d`, index))
		index++
	}
	if x.said.Thought != "" {
		block(append(inPieces(`{"reasoningContent":{"text":%s}}`, x.said.Thought), jsonf(`{"reasoningContent":{"signature":%s}}`, x.said.signature))...)
		block(jsonf(`{"reasoningContent":{"redactedContent":%s}}`, redacted(x.said.signature)))
	}
	if x.said.Text != "" {
		block(inPieces(`{"text":%s}`, x.said.Text)...)
	}
	for _, call := range x.said.Calls {
		x.send(event("contentBlockStart", `"contentBlockIndex":%d,"start":{"toolUse":{"toolUseId":%s,"name":%s}}`, index, call.ID, call.Name))
		block(inPieces(`{"toolUse":{"input":%s}}`, unlessEmpty(call))...)
	}
	x.decide(event("messageStop", `"stopReason":%s`, x.finish("end_turn", "tool_use")))
	x.send(event("metadata", `"metrics":{"latencyMs":500},"usage":{"inputTokens":%d,"outputTokens":%d,"totalTokens":%d,"cacheReadInputTokens":%d,"cacheWriteInputTokens":%d}`,
		InputTokens-CachedTokens-CacheWriteTokens, OutputTokens, InputTokens+OutputTokens, CachedTokens, CacheWriteTokens))
	return "application/vnd.amazon.eventstream"
}

func (bedrock) complain(fault Fault, message string) (complaint, raw) {
	said := map[Fault]complaint{
		Overloaded: {503, "ServiceUnavailableException", "Bedrock is unable to process your request."},
		Throttled:  {429, "ThrottlingException", "Too many tokens, please wait before trying again."},
		Overflow:   {400, "ValidationException", "The model returned the following errors: Input is too long for requested model."},
		BadKey:     {403, "UnrecognizedClientException", "The security token included in the request is invalid."},
		NoModel:    {400, "ValidationException", "The provided model identifier is invalid."},
		invalid:    {400, "ValidationException", message},
	}[fault]
	return said, jsonf(`{"message":%s}`, said.message)
}

func (b bedrock) interrupt(fault Fault) string {
	said, body := b.complain(fault, "")
	return frame(body, ":exception-type", strings.ToLower(said.code[:1])+said.code[1:], ":content-type", "application/json", ":message-type", "exception")
}
