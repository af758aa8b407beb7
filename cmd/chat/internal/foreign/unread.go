package foreign

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

// unreadText names a file that people try to import and that is not JSON, or returns nil.
func unreadText(text string) error {
	start := strings.ToLower(strings.TrimSpace(text[:min(len(text), 100)]))
	switch {
	case strings.HasPrefix(start, "{"), strings.HasPrefix(start, "["):
	case strings.HasPrefix(start, "model:"), strings.Contains("\n"+text, "\nmessages:"):
		return errors.New("it is YAML, as aichat's sessions are; make JSON of it first, as with yq -o json")
	case strings.HasPrefix(start, "#"), strings.HasPrefix(start, "<!doctype html"):
		return errors.New("it is Markdown or HTML, which does not keep messages apart; import what chat export -f jsonl prints, or pipe this to chat add user")
	}
	return nil
}

// unreadObject says what an object with no role is.
func unreadObject(object gjson.Result) error {
	if object.Get("mapping").IsObject() {
		return errors.New("it is from ChatGPT's conversations.json, which holds trees of messages; flatten them with the jq command in docs/chat.md")
	}
	return errors.New(`it has no role and no list of messages; give it the shape {"role":"user","content":"…"} or {"messages":[…]}`)
}
