package markup

import (
	"context"
	"reflect"
	"testing"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/scripttest"
	"kumi/lib/wire"
)

type pieces []string

func (p pieces) Generate(_ context.Context, _ backend.Request, stream backend.Stream) (backend.Result, error) {
	for _, piece := range p {
		_ = stream(backend.Delta{Text: piece})
	}
	return backend.Result{}, nil
}

type outcome struct {
	reasoning, text string
	calls           []wire.ToolCall
}

func read(text pieces) (got outcome) {
	request := backend.Request{Messages: []backend.Message{{Role: wire.User}}, Tools: []wire.ToolSpec{{Name: "shell"}}}
	result, _ := TextTools{SplitThinking{text}}.Generate(context.Background(), request, func(delta backend.Delta) error {
		got.reasoning += delta.Reasoning
		got.text += delta.Text
		return nil
	})
	got.calls = result.Calls
	return got
}

func TestMarkup(t *testing.T) {
	for text, want := range map[string]outcome{
		"  indented":                   {text: "  indented"},
		"<thin":                        {text: "<thin"},
		"a <think>b</think>":           {text: "a <think>b</think>"},
		"<think>a</think>\n\n  b":      {reasoning: "a", text: "  b"},
		"<think><tool_call></think> b": {reasoning: "<tool_call>", text: "b"},
		`<tool_call>{"name":"x"}</tool_call><tool_response>5<tool_call>{"name":"y"}`: {calls: []wire.ToolCall{{Name: "x"}}},
		"a <tool_":                          {text: "a <tool_"},
		"<tool_call>ls</tool_call>":         {calls: []wire.ToolCall{{Name: "shell", Arguments: "ls"}}},
		`<tool_call>{"name":"x"} then more`: {text: "then more", calls: []wire.ToolCall{{Name: "x"}}},
	} {
		if got := read(pieces{text}); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestSplitsChangeNothing(t *testing.T) {
	random := scripttest.NewRandom()
	for range 5000 {
		text := random.Text(8, thinkOpen, thinkClose, callOpen, callClose, "<", "</th", " ", "\n", "word", `{"name":"a","arguments":{}}`)
		split := random.Split(text)
		if got, want := read(split), read(pieces{text}); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %+v, want %+v", split, got, want)
		}
	}
}

func TestSampleCallNamesTheFirstArgument(t *testing.T) {
	tool := wire.ToolSpec{Name: "read", Parameters: wire.JSON(`{"properties":{"path":{},"limit":{}}}`)}
	if got := sampleCall(tool); got != `{"name": "read", "arguments": {"path": "..."}}` {
		t.Error(got)
	}
}
