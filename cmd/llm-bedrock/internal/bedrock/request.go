package bedrock

import (
	"maps"
	"slices"
	"strings"

	"kumi/lib/claude"
	"kumi/lib/driver"
	"kumi/lib/exit"
	"kumi/lib/wire"
)

type request struct {
	*claude.Request
	// foundation is the id of the model itself, which Model may hide behind a profile.
	foundation string
	// reasoning holds the fields that ask a model other than Claude to reason.
	reasoning driver.Object
}

func newRequest(given driver.Request, foundation string) (_ *request, err error) {
	r := &request{foundation: foundation}
	model := claude.Named(foundation)
	if !model.IsClaude() {
		if r.reasoning, err = r.reasoningFields(given.Reasoning); err != nil {
			return nil, err
		}
		given.Reasoning = ""
	}
	if r.Request, err = claude.Prepare(given, model); err != nil {
		return nil, err
	}
	if !model.IsClaude() {
		r.GuessNoLimit()
	}
	if given.Params["cache_control"] == nil && !model.CachesOnBedrock() && !r.is("amazon.nova-") {
		r.Cache = nil
	}
	return r, nil
}

func (r *request) is(family string) bool { return strings.HasPrefix(r.foundation, family) }

func (r *request) reasoningFields(level string) (driver.Object, error) {
	switch off := level == wire.ReasoningOff; {
	case level == "":
		return nil, nil
	case r.is("openai.") && off:
		return driver.Object{"reasoning_effort": "low"}, nil // the least that it takes
	case r.is("openai."):
		return driver.Object{"reasoning_effort": level}, nil
	case off:
		return nil, nil
	case r.is("amazon.nova-2"):
		return driver.Object{"reasoningConfig": driver.Object{"type": "enabled", "maxReasoningEffort": level}}, nil
	}
	return nil, exit.Errorf(exit.Usage, "Bedrock has no common way to ask %s to reason; leave out --reasoning, and give the model's own option with -o", r.foundation)
}

// prompt returns the members that the token counter takes too.
func (r *request) prompt() (driver.Object, error) {
	messages, err := r.messages()
	body := driver.Object{"messages": messages}
	var system []block
	for _, text := range r.System {
		system = append(system, block{Text: text})
	}
	if len(system) > 0 {
		body["system"] = r.cached(system)
	}
	var tools []driver.Object
	for _, tool := range r.Tools {
		spec := driver.Object{"name": tool.Name, "inputSchema": driver.Object{"json": claude.InputSchema(tool)}}
		if tool.Description != "" {
			spec["description"] = tool.Description
		}
		tools = append(tools, driver.Object{"toolSpec": spec})
	}
	if len(tools) > 0 {
		claude.Within(body, "toolConfig")["tools"] = tools
	}
	return body, err
}

const modelFields = "additionalModelRequestFields"

// topLevel lists Converse's own members.
var topLevel = []string{
	modelFields, "additionalModelResponseFieldPaths", "guardrailConfig", "inferenceConfig", "outputConfig",
	"performanceConfig", "promptVariables", "requestMetadata", "serviceTier", "system", "toolConfig",
}

func (r *request) body() (driver.Object, error) {
	body, err := r.prompt()
	inference, output, fields := claude.Within(body, "inferenceConfig"), claude.Within(body, "outputConfig"), claude.Within(body, modelFields)
	if r.MaxTokens > 0 {
		inference["maxTokens"] = r.MaxTokens
	}
	maps.Copy(fields, r.reasoning)
	thinking, effort := r.Thinking()
	if thinking != nil {
		fields["thinking"] = thinking
	}
	if effort != "" {
		output["effort"] = effort
	}
	if r.Format != nil {
		schema := driver.Object{"name": "answer", "schema": string(r.Format)}
		output["textFormat"] = driver.Object{"type": "json_schema", "structure": driver.Object{"jsonSchema": schema}}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		switch own := map[string]string{"temperature": "temperature", "top_p": "topP", "stop": "stopSequences"}[name]; {
		case own != "":
			claude.Within(body, "inferenceConfig").Set(own, r.Params[name])
		case slices.Contains(topLevel, name):
			claude.Merge(body, name, r.Params[name])
		default:
			claude.Merge(claude.Within(body, modelFields), name, r.Params[name])
		}
	}
	maps.DeleteFunc(body, func(_ string, value any) bool {
		inner, isObject := value.(driver.Object)
		return isObject && len(inner) == 0
	})
	return body, err
}
