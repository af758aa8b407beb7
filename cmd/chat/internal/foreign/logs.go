package foreign

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"kumi/lib/term"
	"kumi/lib/wire"
)

// fromLogs reads what simonw's llm logs --json prints: one row for each answer, of many conversations.
func fromLogs(rows []record) ([]Conversation, error) {
	slices.SortStableFunc(rows, func(a, b record) int { return strings.Compare(a.Get("id").Str, b.Get("id").Str) }) // ULIDs sort by time
	var conversations []Conversation
	positions := map[string]int{}
	for _, row := range rows {
		id := row.Get("conversation_id").Str
		if id == "" || !row.Get("response").Exists() {
			return nil, fmt.Errorf("%s has no conversation_id or no response", row.place)
		}
		for _, fragment := range row.Get("[prompt_fragments,system_fragments]|@flatten").Array() {
			if fmt.Sprintf("%x", sha256.Sum256([]byte(fragment.Get("content").Str))) != fragment.Get("hash").Str {
				return nil, fmt.Errorf("%s has only the start of a fragment, as llm logs prints it without --expand", row.place)
			}
		}
		if _, seen := positions[id]; !seen {
			positions[id] = len(conversations)
			conversations = append(conversations, Conversation{Name: "llm-" + id})
		}
		conversation := &conversations[positions[id]]
		conversation.Messages = append(conversation.Messages, exchange(row)...)
	}
	return conversations, nil
}

func exchange(row record) (messages []Message) {
	written := row.Get("datetime_utc").Str
	at, _ := time.Parse(time.RFC3339Nano, strings.TrimSuffix(written, "+00:00")+"Z")
	add := func(message wire.Message) {
		messages = append(messages, Message{Message: message, At: at, Place: row.place})
	}
	if system := withFragments(row, "system"); system != "" {
		add(wire.Message{Role: wire.System, Content: system})
	}
	for _, result := range row.Get("tool_results").Array() {
		add(wire.Message{Role: wire.Tool, Content: result.Get("output").String(), ToolCallID: result.Get("tool_call_id").Str})
	}
	question := wire.Message{Role: wire.User, Content: withFragments(row, "prompt")}
	for _, attached := range row.Get("attachments").Array() {
		attachment := wire.Attachment{Path: attached.Get("path").Str, URL: attached.Get("url").Str}
		if attachment.Path+attachment.URL == "" {
			term.Warn("%s: leaving out an attachment, whose content the log does not print", row.place)
			continue
		}
		question.Attachments = append(question.Attachments, attachment)
	}
	if question.Content != "" || len(question.Attachments) > 0 {
		add(question)
	}
	answer := wire.Message{Role: wire.Assistant, Content: row.Get("response").Str}
	for _, call := range row.Get("tool_calls").Array() {
		answer.ToolCalls = append(answer.ToolCalls, wire.ToolCall{ID: call.Get("tool_call_id").Str, Name: call.Get("name").Str, Arguments: call.Get("arguments").String()})
	}
	add(answer)
	last := &messages[len(messages)-1]
	if last.Model = row.Get("model").Str; row.Get("input_tokens").Int() > 0 {
		last.Usage = &wire.Usage{InputTokens: int(row.Get("input_tokens").Int()), OutputTokens: int(row.Get("output_tokens").Int())}
	}
	return messages
}

// withFragments returns the prompt or the system prompt as it was sent.
func withFragments(row record, field string) string {
	var texts []string
	for _, fragment := range row.Get(field + "_fragments.#.content").Array() {
		texts = append(texts, fragment.Str)
	}
	if text := row.Get(field).Str; text != "" {
		texts = append(texts, text)
	}
	return strings.Join(texts, "\n")
}
