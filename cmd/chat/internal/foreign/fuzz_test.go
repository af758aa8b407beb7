package foreign

import "testing"

func FuzzParse(f *testing.F) {
	f.Add(`{"role":"user","content":[{"type":"text","text":"a"}]}` + "\n" + `{"role":"assistant","content":null,"tool_calls":[{"id":"1","function":{"name":"f","arguments":"{}"}}]}`)
	f.Add(`[{"conversation_id":"c","prompt":"a","response":"b","system":"s"}]`)
	f.Add(`{"messages":[{"role":"system","content":"a"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		conversations, err := Parse(text)
		if err == nil && len(conversations) == 0 {
			t.Error("there is neither a conversation nor an error")
		}
	})
}
