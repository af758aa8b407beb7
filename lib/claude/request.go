package claude

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"kumi/lib/driver"
	"kumi/lib/exit"
	"kumi/lib/wire"
	"kumi/prompts"
)

// The types of thinking.
const (
	budgeted     = "enabled"
	adaptive     = "adaptive"
	disabled     = "disabled"
	betweenTools = "between_tools"
)

const leastBudget = 1024

// Request is llm's request, with the choices that are left to a driver.
// Its Params lack max_tokens and cache_control, and stop is a list.
type Request struct {
	driver.Request
	Claude Model
	System []wire.JSON
	Turns  []Turn
	// MaxTokens is 0 if none is to be sent.
	MaxTokens int
	// Format is the schema as the API can enforce it, or nil.
	Format wire.JSON
	// Cache is a cache_control value, or nil.
	Cache wire.JSON
	// Describe has the schema put in the system prompt, even if there is a Format.
	Describe bool

	thinking string
	// limitGiven and cacheGiven say that the choice was the user's, and is not to be amended.
	limitGiven, cacheGiven bool
	// These are set by refusals: of the thinking in the history, and of a system prompt.
	afresh, noSystem bool
	// limitOptional says that the API has a default.
	limitOptional bool
}

// Prepare makes the choices for a request to model.
func Prepare(given driver.Request, model Model) (*Request, error) {
	r := &Request{Request: given, Claude: model, MaxTokens: cmp.Or(given.MaxOutput, model.maxOutput()), Cache: wire.JSON(`{"type":"ephemeral"}`)}
	r.Params = maps.Clone(given.Params)
	if limit, set := r.Params["max_tokens"]; set {
		r.MaxTokens, _ = strconv.Atoi(string(limit))
		if r.limitGiven = true; r.MaxTokens <= 0 && limit.Kind() != 'n' {
			return nil, exit.Errorf(exit.Usage, "max_tokens is %.40s; give a whole number above 0", limit)
		}
	}
	if cache, set := r.Params["cache_control"]; set {
		if r.Cache, r.cacheGiven = cache, true; cache.Kind() == 'n' {
			r.Cache = nil
		} else if cache.Kind() != '{' {
			return nil, exit.Errorf(exit.Usage, `cache_control is %.40s; give null to turn caching off, or an object such as {"type":"ephemeral","ttl":"1h"}`, cache)
		}
	}
	if r.Repeats == wire.RepeatsNothing {
		r.Cache = nil
	}
	delete(r.Params, "max_tokens")
	delete(r.Params, "cache_control")
	delete(r.Params, "n") // llm lets only 1 through, and neither API knows it
	if stop, set := r.Params["stop"]; set {
		r.Params["stop"] = driver.Listed(stop)
	}
	if len(r.Schema) > 0 && !model.before(45) {
		r.Format = enforceable(r.Schema)
	}
	return r, r.chooseThinking()
}

// CachesTurns reports whether the turns are marked too. That costs a quarter more, which only a later request earns back.
func (r *Request) CachesTurns() bool { return r.Cache != nil && r.Repeats == "" }

// GuessNoLimit leaves the limit to the API, where it is neither given nor known, or is refused.
func (r *Request) GuessNoLimit() {
	if r.limitOptional = true; !r.limitGiven {
		r.MaxTokens = r.MaxOutput
	}
}

func (r *Request) chooseThinking() error {
	switch off := r.Reasoning == wire.ReasoningOff; {
	case r.Reasoning == "", off && r.Claude.before(37):
	case r.Claude.before(37):
		return exit.Errorf(exit.Usage, "%s cannot reason; leave out --reasoning, or choose a newer model", r.Model)
	case off && r.Claude.alwaysThinks():
		r.thinking, r.Reasoning = adaptive, "low"
	case off:
		r.thinking = disabled
	case r.Claude.version >= 46:
		r.thinking = adaptive
	case r.MaxTokens > 0 && r.MaxTokens <= leastBudget && r.Params["thinking"] == nil:
		return exit.Errorf(exit.Usage, "reasoning needs more than %d tokens; raise max_tokens, or leave out --reasoning", leastBudget)
	default:
		r.thinking = budgeted
	}
	return wire.CheckReasoning(r.Reasoning)
}

// Thinking returns the members thinking and effort, either of which may be empty.
func (r *Request) Thinking() (thinking map[string]any, effort string) {
	if r.thinking == adaptive {
		effort = r.Reasoning
	}
	switch {
	case r.Params["thinking"] != nil, r.thinking == "":
		return nil, effort
	case r.thinking == adaptive:
		// Unasked, the newer models keep their thinking to themselves.
		return map[string]any{"type": adaptive, "display": "summarized"}, effort
	case r.thinking != budgeted:
		return map[string]any{"type": r.thinking}, ""
	case r.Claude.IsClaude() && thoughtless(r.Turns):
		return nil, "" // it cannot be turned on before the loop has ended
	}
	budget := map[string]int{"low": 2048, "medium": 8192, "high": 32000}[r.Reasoning]
	if r.MaxTokens > 0 {
		budget = max(leastBudget, min(budget, r.MaxTokens/2))
	}
	return map[string]any{"type": budgeted, "budget_tokens": budget}, ""
}

func (r *Request) arrange() (err error) {
	r.System, r.Turns, err = arrange(r.Request, !r.afresh)
	if len(r.Schema) > 0 && (r.Format == nil || r.Describe) {
		r.System = append(r.System, wire.String(prompts.Schema+string(r.Schema)))
	}
	if r.noSystem && err == nil {
		for _, text := range slices.Backward(r.System) {
			r.Turns[0].Blocks = slices.Insert(r.Turns[0].Blocks, 0, Block{Kind: Text, Text: text})
		}
		r.System = nil
	}
	return err
}

// InputSchema returns a tool's parameters, which must be those of an object.
func InputSchema(tool wire.ToolSpec) wire.JSON {
	schema := membersOf(tool.Parameters)
	if schema.get("type") != nil {
		return tool.Parameters
	}
	return schema.with("type", wire.String("object")).encode()
}
