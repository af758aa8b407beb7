package openai

import (
	"crypto/sha256"
	"encoding/base32"
	"slices"
	"strings"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/wire"
)

// longestID is what OpenAI's chat API takes.
const longestID = 40

// withFittingIDs renames the calls of another provider that this one would refuse.
// The new id follows from the old, so a result finds its call and a cache still hits.
// Other servers get every id back as it is, since some keep a signature in it.
func withFittingIDs(provider string, messages []backend.Message) []backend.Message {
	if provider != "mistral" && provider != "openai" && provider != "azure" {
		return messages
	}
	fit := func(id string) string {
		isPlain := len(id) == wire.CallIDLength && !strings.ContainsAny(id, "_-.:|")
		if id == "" || isPlain || provider != "mistral" && len(id) <= longestID {
			return id
		}
		digest := sha256.Sum256([]byte(id))
		return base32.StdEncoding.EncodeToString(digest[:])[:wire.CallIDLength]
	}
	messages = slices.Clone(messages)
	for i := range messages {
		message := &messages[i]
		message.ToolCallID, message.ToolCalls = fit(message.ToolCallID), slices.Clone(message.ToolCalls)
		for j := range message.ToolCalls {
			message.ToolCalls[j].ID = fit(message.ToolCalls[j].ID)
		}
	}
	return messages
}
