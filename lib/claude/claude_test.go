package claude

import (
	"reflect"
	"regexp"
	"slices"
	"testing"

	"kumi/lib/driver"
	"kumi/lib/scripttest"
	"kumi/lib/wire"
)

func TestNamed(t *testing.T) {
	for name, want := range map[string]Model{
		"claude-3-haiku-20240307":                      {30, "haiku"},
		"claude-3-5-haiku-latest":                      {35, "haiku"},
		"claude-opus-4-20250514":                       {40, "opus"},
		"us.anthropic.claude-opus-4-1-20250805-v1:0":   {41, "opus"},
		"anthropic.claude-sonnet-4-20250514-v1:0:200k": {40, "sonnet"},
		"anthropic/Claude-Sonnet-4.5":                  {45, "sonnet"},
		"claude-sonnet-4@20250514":                     {40, "sonnet"},
		"claude-fable-5-1":                             {51, "fable"},
		"claude-mythos-preview":                        {newest, "mythos"},
		"us.meta.llama3-3-70b-instruct-v1:0":           {},
	} {
		if got := Named(name); got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

// Whatever the messages, the turns keep the APIs' rules, and all but the last stay as they are when one is added.
func TestArrangeKeepsTheRules(t *testing.T) {
	random := scripttest.NewRandom()
	text := func() wire.JSON { return wire.String(random.Text(2, " ", "\n", "a", "é", "\u00a0")) }
	for range 500 {
		request := driver.Request{Tools: make([]wire.ToolSpec, random.IntN(2))}
		var before []Turn
		for range 10 {
			message := driver.Message{Role: []string{wire.System, wire.User, wire.Assistant}[random.IntN(3)], Content: text()}
			var results []driver.Message
			for message.Role == wire.Assistant && random.IntN(2) == 0 {
				id := random.Text(2, "a", ".", "_", "_2")
				message.ToolCalls = append(message.ToolCalls, wire.ToolCall{ID: id, Name: "x"})
				results = append(results, driver.Message{Role: wire.Tool, ToolCallID: id, Content: text()})
			}
			request.Messages = append(append(request.Messages, message), results...)
			_, turns, err := arrange(request, true)
			if err != nil {
				t.Fatal(err)
			}
			checkTurns(t, turns)
			if kept := len(before) - 1; kept > 0 && !reflect.DeepEqual(before[:kept], turns[:kept]) {
				t.Fatalf("%v became %v", before, turns)
			}
			before = turns
		}
	}
}

var validID = regexp.MustCompile(`^[\w-]{1,64}$`)

func checkTurns(t *testing.T, turns []Turn) {
	t.Helper()
	var awaited, used []string
	for i, turn := range turns {
		if turn.Role != []string{wire.User, wire.Assistant}[i%2] || len(turn.Blocks) == 0 {
			t.Fatalf("turn %d is out of place or empty in %v", i, turns)
		}
		for _, block := range turn.Blocks {
			switch id := block.Call.ID; {
			case block.Kind == Call && validID.MatchString(id) && !slices.Contains(used, id):
				awaited, used = append(awaited, id), append(used, id)
			case block.Kind == Result && len(awaited) > 0 && awaited[0] == id:
				awaited = awaited[1:]
			case block.Kind == Text && !blank(block.Text) && (turn.Role == wire.Assistant || len(awaited) == 0):
			default:
				t.Fatalf("%v breaks a rule in %v", block, turns)
			}
		}
	}
	if len(awaited) > 0 {
		t.Fatalf("%v have no result in %v", awaited, turns)
	}
}

// A schema whose subset would forbid the answer that it is after is not enforced.
func TestUnenforceable(t *testing.T) {
	for _, schema := range []string{
		`true`, `{}`, `{"type":"object"}`,
		`{"type":"object","additionalProperties":{"type":"integer"}}`,
		`{"type":"object","properties":{"a":{"type":"string"}},"required":["b"]}`,
		`{"type":"array","items":{"type":"object","properties":{"any":{}}}}`,
		`{"type":"object","properties":{"next":{"$ref":"#"}}}`,
		`{"type":"array","prefixItems":[{"type":"string"}]}`,
	} {
		if got := enforceable(wire.JSON(schema)); got != nil {
			t.Errorf("%s became %s", schema, got)
		}
	}
}
