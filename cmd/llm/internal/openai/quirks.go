package openai

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// quirks is what a server has refused for one model. Each is something that
// llm chose itself, so that doing without changes nothing that the user asked for.
type quirks struct {
	newLimitName, noStreamOptions   bool
	noSummary, noEncryptedReasoning bool
	// leastEffort stands for no reasoning, where noEffort was refused.
	leastEffort string
	formats     formatLevel
}

const (
	noEffort = "none"
	// unsaidEffort is for a model that never reasons, and takes no word about it.
	unsaidEffort = "unsaid"
)

// formatLevel is how firmly a server can be held to a schema. llm checks the answer at every level.
type formatLevel int

const (
	strictSchema formatLevel = iota
	looseSchema
	anyObject
	noFormat
)

// learn returns the quirks that a refusal of request reveals.
func (q quirks) learn(request backend.Request, complaint string) quirks {
	complaint = strings.ToLower(complaint)
	names := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(complaint, word) })
	}
	switch {
	case names("max_completion_tokens") && request.Params["max_tokens"] != nil:
		q.newLimitName = true
	case names("stream_options"):
		q.noStreamOptions = true
	case names("encrypted content", "encrypted_content"):
		q.noEncryptedReasoning = true
	case names("reasoning summar", "reasoning.summary"):
		q.noSummary = true
	case request.Reasoning == wire.ReasoningOff && q.leastEffort == "" && names("reasoning", "effort", "thinking", "'none'"):
		q.leastEffort = unsaidEffort
		for _, effort := range []string{"minimal", "low"} {
			if names("'"+effort+"'", "`"+effort+"`", `"`+effort+`"`) {
				term.Warn("%s cannot answer without reasoning, so it is asked for the least", request.Model)
				q.leastEffort = effort
				break
			}
		}
	case request.Schema != nil && names("response_format", "response format", "text.format", "json_schema", "json_object", "structured output"):
		q.formats = min(q.level(request.Schema)+1, noFormat)
	}
	return q
}

func (q quirks) effort(level string) string {
	switch {
	case level != wire.ReasoningOff:
		return level
	case q.leastEffort == "":
		return noEffort
	case q.leastEffort == unsaidEffort:
		return ""
	}
	return q.leastEffort
}

// level passes over what is sure to be refused, or wrong, for this schema.
func (q quirks) level(schema wire.JSON) formatLevel {
	switch {
	case q.formats == strictSchema && gjson.GetBytes(schema, "additionalProperties").Type != gjson.False:
		return looseSchema
	case q.formats == anyObject && gjson.GetBytes(schema, "type").Str != "object":
		return noFormat
	}
	return q.formats
}

// format returns the type of the format to ask for, and the members that carry the schema.
func (q quirks) format(schema wire.JSON) (kind, members string) {
	if schema == nil {
		return "", ""
	}
	switch q.level(schema) {
	case strictSchema:
		return "json_schema", `"name":"answer","strict":true,"schema":` + string(schema)
	case looseSchema:
		return "json_schema", `"name":"answer","strict":false,"schema":` + string(schema)
	case anyObject:
		return "json_object", ""
	default:
		return "", ""
	}
}
