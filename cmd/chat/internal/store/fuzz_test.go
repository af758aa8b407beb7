package store

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kumi/lib/wire"
)

// A stored call has an object for its arguments, and is stored the same again.
func FuzzCall(f *testing.F) {
	f.Add("shell", `{"command":"ls\n","timeout":3}`)
	f.Add("a b", `[1`)
	f.Fuzz(func(t *testing.T, name, arguments string) {
		read := func(call wire.ToolCall) wire.ToolCall {
			return parseCall("", strings.TrimSuffix(FormatCall(call), "\n"))
		}
		once := read(wire.ToolCall{Name: name, Arguments: arguments})
		if twice := read(once); !gjson.Valid(once.Arguments) || twice.Name != once.Name ||
			gjson.Get(twice.Arguments, "command").String() != gjson.Get(once.Arguments, "command").String() {
			t.Errorf("%q, and then %q", once, twice)
		}
	})
}
