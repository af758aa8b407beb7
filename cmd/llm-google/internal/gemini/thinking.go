package gemini

import (
	"strconv"
	"strings"

	"kumi/lib/wire"
)

// leastBudget is the lowest that a model takes which cannot stop thinking.
const leastBudget = 128

// generation returns the version in a name such as gemini-2.5-pro, or 0 for an alias, a tuned model or another family.
func generation(model string) float64 {
	_, rest, _ := strings.Cut(model, "gemini-")
	number, _, _ := strings.Cut(rest, "-")
	version, _ := strconv.ParseFloat(number, 64)
	return version
}

// isRecent reports whether a model may be Gemini 3 or later, which takes levels of thinking and wants calls signed.
func isRecent(model string) bool {
	version := generation(model)
	return version == 0 || version >= 3
}

// thinksUnasked reports whether a model has thoughts to show by default. Vertex refuses to include those of any other.
func thinksUnasked(model string) bool {
	for _, kind := range []string{"lite", "image", "tts", "audio"} {
		if strings.Contains(model, kind) {
			return false
		}
	}
	return generation(model) >= 2.5 || strings.Contains(model, "gemini-") && strings.HasSuffix(model, "-latest")
}

// waysToThink returns the ways to ask a model for a level of reasoning, the
// likeliest first. Models of one generation differ in what they take, and an
// alias may stand for any, so only the API can tell which is right.
func waysToThink(model, reasoning string) []object {
	var levels, budgets []object
	switch reasoning {
	case "":
		if thinksUnasked(model) {
			return []object{{"includeThoughts": true}, {}}
		}
		return []object{{}}
	case wire.ReasoningOff:
		if version := generation(model); version > 0 && version < 2.5 {
			return []object{{}}
		}
		levels = []object{{"thinkingLevel": "MINIMAL"}, {"thinkingLevel": "LOW"}}
		budgets = []object{{"thinkingBudget": 0}, {"thinkingBudget": leastBudget}, {}}
	default:
		levels = []object{{"includeThoughts": true, "thinkingLevel": strings.ToUpper(reasoning)}}
		// Gemini 3 takes a budget too, which serves for a level that a model lacks.
		budgets = []object{{"includeThoughts": true, "thinkingBudget": map[string]int{"low": 1024, "medium": 8192, "high": 24576}[reasoning]}}
	}
	if isRecent(model) {
		return append(levels, budgets...)
	}
	return budgets
}
