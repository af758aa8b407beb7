package fake

import (
	"encoding/base64"
	"io"
	"net/http"
	"strings"
)

// gemini is Google's generateContent, whose models are under prefix.
type gemini struct{ prefix string }

var geminiFinishes = map[Outcome]string{
	Whole: "STOP", Limited: "MAX_TOKENS",
	Refused: "SAFETY RECITATION BLOCKLIST PROHIBITED_CONTENT SPII MODEL_ARMOR IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT",
	Failed: "FINISH_REASON_UNSPECIFIED LANGUAGE OTHER MALFORMED_FUNCTION_CALL MALFORMED_RESPONSE UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS " +
		"MISSING_THOUGHT_SIGNATURE IMAGE_OTHER IMAGE_RECITATION NO_IMAGE ESCALATION PUP_LIMITED_DISABLED CONTINUATION",
}

const (
	accessToken = "ya29.fake"
	// unsigned stands for the signature of a call that another model made.
	unsigned = "skip_thought_signature_validator"
)

// serveMetadata is the server from which a machine in Google's cloud gets its token.
func serveMetadata(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/computeMetadata/v1/instance/service-accounts/default/token" || r.Header.Get("Metadata-Flavor") != "Google" {
		http.NotFound(w, r)
		return
	}
	_, _ = io.WriteString(w, string(jsonf(`{"access_token":%s,"expires_in":3599,"token_type":"Bearer"}`, accessToken)))
}

func (g gemini) read(x *exchange) {
	x.at(g.prefix + "/models/" + x.dialect.Model + ":streamGenerateContent")
	require(x.http.URL.RawQuery == "alt=sse", "expected the query alt=sse")
	body := members(x.body, "contents! systemInstruction tools toolConfig generationConfig safetySettings")
	for _, part := range optional(body.Get("systemInstruction"), "role parts!").Get("parts").Array() {
		x.System += filled(members(part, "text!").Get("text"))
	}
	options := optional(body.Get("generationConfig"), "maxOutputTokens temperature topP stopSequences responseMimeType responseJsonSchema thinkingConfig")
	x.Limit = int(options.Get("maxOutputTokens").Int())
	if schema := options.Get("responseJsonSchema"); schema.Exists() {
		require(options.Get("responseMimeType").Str == "application/json", "a schema needs responseMimeType")
		x.Schema = compact(schema)
	}
	thinking := optional(options.Get("thinkingConfig"), "includeThoughts thinkingLevel thinkingBudget")
	level, budget := thinking.Get("thinkingLevel"), thinking.Get("thinkingBudget")
	require(!level.Exists() || !budget.Exists(), "only one of thinkingLevel and thinkingBudget can be set")
	if budget.Raw == "0" || strings.EqualFold(level.Str, "minimal") {
		panic(limitation("This thinking level is not supported for this model. It only works in thinking mode."))
	}
	x.Reasons = strings.EqualFold(oneOf(level, "LOW MEDIUM HIGH low medium high"), "high") || budget.Int() > 1024
	for _, tool := range body.Get("tools").Array() {
		for _, function := range list(members(tool, "functionDeclarations!").Get("functionDeclarations")) {
			members(function, "name! description parametersJsonSchema!")
			x.Tools = append(x.Tools, Tool{matching(function.Get("name"), `[a-zA-Z_][\w.:-]{0,63}`), function.Get("description").Str, compact(function.Get("parametersJsonSchema"))})
		}
	}
	calls, lacksSignature, previous := 0, false, ""
	for _, content := range list(body.Get("contents")) {
		role := oneOf(members(content, "role! parts!").Get("role"), "user model")
		m := Message{Role: map[string]string{user: user, "model": assistant}[role]}
		for _, part := range list(content.Get("parts")) {
			readGeminiPart(x, &m, part)
		}
		require(len(content.Get("parts.#.functionResponse").Array()) == calls, "the number of function responses must equal that of the calls in the turn before")
		require(len(m.Calls) == 0 || previous == user, "a function call turn must come immediately after a user turn or a function response turn")
		// Only the calls since the user last spoke are checked.
		lacksSignature = lacksSignature && (role != user || m.Text == "" || calls > 0) ||
			len(m.Calls) > 0 && !content.Get("parts.#(functionCall).thoughtSignature").Exists()
		calls, previous = len(m.Calls), role
		x.add(m)
	}
	require(!lacksSignature, "Function call is missing a thought_signature in functionCall parts.")
}

func readGeminiPart(x *exchange, m *Message, part value) {
	members(part, "text inlineData functionCall functionResponse thought thoughtSignature")
	require(len(part.Get("[text,inlineData,functionCall,functionResponse]").Array()) == 1, "a part must hold one kind of data: %s", part.Raw)
	signature := part.Get("thoughtSignature")
	if signature.Exists() && signature.Str != unsigned && signature.Str != base64.StdEncoding.EncodeToString([]byte(unsigned)) {
		x.unseal(m, signature)
	}
	switch call, response, file := part.Get("functionCall"), part.Get("functionResponse"), part.Get("inlineData"); {
	case call.Exists():
		members(call, "id name! args")
		require(m.Role == assistant, "only the model calls functions")
		arguments := "{}"
		if call.Get("args").Exists() {
			arguments = compact(call.Get("args"))
		}
		m.Calls = append(m.Calls, Call{call.Get("id").Str, call.Get("name").Str, arguments})
	case response.Exists():
		output := members(members(response, "id name! response!").Get("response"), "output error")
		x.add(Message{Role: result, Text: output.Get("@values.0").Str, Answers: Call{ID: response.Get("id").Str, Name: filled(response.Get("name"))}})
	case file.Exists():
		m.Files = append(m.Files, encodedFile(matching(members(file, "mimeType! data!").Get("mimeType"), imageTypes+"|"+pdfType), file.Get("data")))
	case !part.Get("thought").Bool():
		require(str(part.Get("text")) != "" || signature.Exists(), "a text part must not be empty")
		m.say(part.Get("text").Str)
	}
}

func (gemini) write(x *exchange) string {
	id := x.id("r%d")
	chunk := func(finish, usage raw, parts ...raw) string {
		return "data: " + string(jsonf(`{"candidates":[{"content":{"role":"model","parts":%s},"index":0%s}],"usageMetadata":{"promptTokenCount":%d%s},"modelVersion":%s,"responseId":%s}`,
			parts, finish, InputTokens, usage, x.dialect.Model, id)) + "\r\n\r\n"
	}
	for _, part := range append(inPieces(`{"text":%s,"thought":true}`, x.said.Thought), inPieces(`{"text":%s}`, x.said.Text)...) {
		x.send(chunk("", "", part))
	}
	// The first call is signed, or with none, an empty part at the end.
	signature := jsonf(`,"thoughtSignature":%s`, x.said.signature)
	for _, call := range x.said.Calls {
		var named raw
		if call.ID != "" {
			named = jsonf(`"id":%s,`, call.ID)
		}
		x.send(chunk("", "", jsonf(`{"functionCall":{%s"name":%s,"args":%s}%s}`, named, call.Name, raw(call.Arguments), signature)))
		signature = ""
	}
	x.decide(chunk(jsonf(`,"finishReason":%s`, x.finish("STOP", "STOP")),
		jsonf(`,"cachedContentTokenCount":%d,"candidatesTokenCount":%d,"thoughtsTokenCount":%d,"totalTokenCount":%d`,
			CachedTokens, OutputTokens-ReasoningTokens, ReasoningTokens, InputTokens+OutputTokens),
		jsonf(`{"text":""%s}`, signature)))
	return sse
}

func (gemini) complain(fault Fault, message string) (complaint, raw) {
	said := map[Fault]complaint{
		Overloaded: {503, "UNAVAILABLE", "This model is currently experiencing high demand. Please try again later."},
		Throttled:  {429, "RESOURCE_EXHAUSTED", "You exceeded your current quota, please check your plan and billing details."},
		Overflow:   {400, "INVALID_ARGUMENT", "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."},
		BadKey:     {400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."},
		NoModel:    {404, "NOT_FOUND", "The model is not found for this API version, or is not supported for generateContent."},
		invalid:    {400, "INVALID_ARGUMENT", message},
	}[fault]
	return said, jsonf(`{"error":{"code":%d,"message":%s,"status":%s}}`, said.status, said.message, said.code)
}

// interrupt sends one fault as an event, and the others bare and indented, since Google does both.
func (g gemini) interrupt(fault Fault) string {
	_, body := g.complain(fault, "")
	if fault == Throttled {
		return "data: " + string(body) + "\r\n\r\n"
	}
	return strings.NewReplacer(`{"`, "{\n  \"", `,"`, ",\n  \"", "}", "\n}").Replace(string(body)) + "\n"
}
