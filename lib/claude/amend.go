package claude

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// complaint is the text of a refusal, in lower case. Only its words say what was wrong.
type complaint string

func (c complaint) says(signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(string(c), sign) })
}

// number returns the first group of pattern, or 0.
func (c complaint) number(pattern string) (number int) {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(string(c)); match != nil {
		number, _ = strconv.Atoi(match[1])
	}
	return number
}

// fitHistory amends what c finds wrong with this request alone, and reports whether there was any.
func (r *Request) fitHistory(c complaint) bool {
	room := c.number(`exceed context limit: [\d +]+> (\d+)`) - c.number(`exceed context limit: (\d+)`)
	thought := slices.ContainsFunc(r.Turns, func(t Turn) bool { return t.Has(Thinking) || t.Has(Redacted) })
	switch {
	// With less room, it is better to hear of the overflow than to pay for a cut answer.
	case !r.limitGiven && room > leastBudget && room < r.MaxTokens:
		r.MaxTokens = room
	case !r.limitGiven && r.limitOptional && r.MaxTokens > 0 && c.says("maximum context length", "maxtokens", "max_tokens", "max_new_tokens"):
		r.MaxTokens = 0
	case thought && c.says("different conversation", "invalid `signature`", "invalid `data`", "cannot be modified", "reasoning content", "reasoningcontent"):
		r.afresh = true
	default:
		return false
	}
	return true
}

// fitModel amends what c says that the model does not take, and reports whether there was any.
func (r *Request) fitModel(c complaint) bool {
	limit := c.number(`(?:max_tokens: \d+ >|exceeds the model limit of) (\d+)`)
	thinking := r.thinking
	if r.Params["thinking"] != nil {
		thinking = ""
	}
	switch {
	case !r.limitGiven && limit > 0 && limit < r.MaxTokens:
		r.MaxTokens = limit
	case thinking == budgeted && c.says("thinking.type.enabled"):
		r.thinking = adaptive
	case thinking == disabled && c.says(betweenTools):
		r.thinking = betweenTools
	case thinking == disabled && c.says("thinking.type.disabled"):
		r.thinking, r.Reasoning = adaptive, "low"
	case r.Format != nil && c.says("output_config.format", "output_config: extra", "output_format", "output format", "outputconfig", "structured output", "grammar", "schema is too"):
		r.Format = nil
	case r.Cache != nil && !r.cacheGiven && c.says("cache_control", "cachepoint", "prompt caching"):
		r.Cache = nil
	case !r.noSystem && c.says("doesn't support system messages"):
		r.noSystem = true
	default:
		return false
	}
	return true
}
