package tasks

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"kumi/lib/wire"
)

// readRequest takes the messages and tools of a request in OpenAI's chat API. Schemas keep their order, which a model reads.
func readRequest(body gjson.Result) (messages []wire.Message, tools []wire.ToolSpec) {
	for _, sent := range body.Get("messages").Array() {
		message := wire.Message{Role: sent.Get("role").Str, Content: sent.Get("content").Str, ToolCallID: sent.Get("tool_call_id").Str}
		if message.Role == openai.ChatMessageRoleDeveloper {
			message.Role = wire.System
		}
		var parts []string
		for _, part := range sent.Get("content.#.text").Array() {
			parts = append(parts, part.Str)
		}
		message.Content += strings.Join(parts, "\n")
		for _, call := range sent.Get("tool_calls").Array() {
			message.ToolCalls = append(message.ToolCalls,
				wire.ToolCall{ID: call.Get("id").Str, Name: call.Get("function.name").Str, Arguments: call.Get("function.arguments").Str})
		}
		messages = append(messages, message)
	}
	for _, tool := range body.Get("tools.#.function").Array() {
		tools = append(tools, wire.ToolSpec{Name: tool.Get("name").Str, Description: tool.Get("description").Str, Parameters: wire.JSON(tool.Get("parameters").Raw)})
	}
	return messages, tools
}

// writeAnswer sends a stream as one chunk, since nobody watches it grow.
func writeAnswer(w http.ResponseWriter, answer wire.Answer, used wire.Usage, streamed bool) {
	message := openai.ChatCompletionMessage{Role: wire.Assistant, Content: answer.Message.Content}
	for i, call := range answer.Message.ToolCalls {
		message.ToolCalls = append(message.ToolCalls,
			openai.ToolCall{Index: &i, ID: call.ID, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: call.Name, Arguments: call.Arguments}})
	}
	finish := openai.FinishReason(answer.Finish)
	usage := openai.Usage{PromptTokens: used.InputTokens, CompletionTokens: used.OutputTokens, TotalTokens: used.InputTokens + used.OutputTokens}
	if !streamed {
		writeJSON(w, http.StatusOK, openai.ChatCompletionResponse{ID: wire.NewCallID(), Object: "chat.completion", Model: "m", Usage: usage,
			Choices: []openai.ChatCompletionChoice{{Message: message, FinishReason: finish}}})
		return
	}
	delta := openai.ChatCompletionStreamChoiceDelta{Role: message.Role, Content: message.Content, ToolCalls: message.ToolCalls}
	chunk, _ := json.Marshal(openai.ChatCompletionStreamResponse{ID: wire.NewCallID(), Object: "chat.completion.chunk", Model: "m", Usage: &usage,
		Choices: []openai.ChatCompletionStreamChoice{{Delta: delta, FinishReason: finish}}})
	fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", chunk)
}

func writeRefusal(w http.ResponseWriter, code, text string) {
	writeJSON(w, http.StatusBadRequest, openai.ErrorResponse{Error: &openai.APIError{Type: "invalid_request_error", Code: code, Message: text}})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
