package openai

import (
	"crypto/sha256"
	"encoding/base32"
	"slices"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/wire"
	"kumi/prompts"
)

// longestID is what OpenAI's chat API takes.
const longestID = 40

// fitted mends what another provider or model left in a conversation, and for
// which this one would refuse every later request.
func fitted(provider string, request backend.Request) []backend.Message {
	messages := make([]backend.Message, 0, len(request.Messages))
	for _, message := range request.Messages {
		if message.Role == wire.Assistant && isEmpty(message) && len(message.ToolCalls)+len(message.Attachments) == 0 {
			continue
		}
		message.ToolCallID, message.ToolCalls = fittingID(provider, message.ToolCallID), slices.Clone(message.ToolCalls)
		for i, call := range message.ToolCalls {
			message.ToolCalls[i].ID, message.ToolCalls[i].Name = fittingID(provider, call.ID), call.SafeName(request.Tools)
		}
		messages = append(messages, message)
	}
	return messages
}

// fittingID follows from the old id, so a result finds its call and a cache still
// hits. Other servers get every id back as it is, since some keep a signature in it.
func fittingID(provider, id string) string {
	fits := provider != "openai" && provider != "azure" || len(id) <= longestID
	if provider == "mistral" {
		fits = len(id) == wire.CallIDLength && !slices.ContainsFunc([]byte(id), func(c byte) bool { return (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') })
	}
	if fits || id == "" {
		return id
	}
	digest := sha256.Sum256([]byte(id))
	return base32.StdEncoding.EncodeToString(digest[:])[:wire.CallIDLength]
}

// withPlainResults moves the attachments of tools' results, which the chat API
// has no place for, to a message from the user after the last of those results.
func withPlainResults(messages []backend.Message) []backend.Message {
	var moved []wire.Attachment
	for i := 0; i < len(messages); i++ {
		if messages[i].Role != wire.Tool {
			continue
		}
		moved, messages[i].Attachments = append(moved, messages[i].Attachments...), nil
		if len(moved) > 0 && (i+1 == len(messages) || messages[i+1].Role != wire.Tool) {
			messages = slices.Insert(messages, i+1, backend.Message{Role: wire.User, Content: wire.String(prompts.Notice("result-files")), Attachments: moved})
			moved = nil
		}
	}
	return messages
}
