package markup

import (
	"strings"
	"testing"
)

// No call is left in the text, where it would be taken for the answer.
func FuzzCalls(f *testing.F) {
	f.Add(`<tool_call>{"name":"shell","arguments":{"command":"echo </tool_call>"}}</tool_call> then <tool_call>ls`)
	f.Fuzz(func(t *testing.T, text string) {
		if calls, prose := parseCalls(text, "shell"); len(calls) == 0 && strings.Contains(prose, callOpen) {
			t.Errorf("the text is %q", prose)
		}
	})
}
