package store

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"kumi/lib/scripttest"
	"kumi/lib/wire"
)

var awkward = []string{"a", " ", "\n", "\r", "\r\n", "\x00", "é", `"`, `\`, "{", "\ufeff"}

func TestCallsReadBackTheSame(t *testing.T) {
	random := scripttest.NewRandom()
	for range 5000 {
		want := map[string]any{"command": random.Text(5, awkward...)}
		if random.IntN(2) == 0 {
			want["input"] = random.Text(3, awkward...)
		}
		arguments, _ := json.MarshalIndent(want, "", " ")
		text := FormatCall(wire.ToolCall{Name: "shell", Arguments: string(arguments)})
		var got map[string]any
		if err := json.Unmarshal([]byte(parseCall("id", withoutNewline(text)).Arguments), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %q, want %q (%v)", text, got, want, err)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Conversation {
	t.Helper()
	c, err := Open(dir)
	check(t, err)
	t.Cleanup(func() { check(t, c.Close()) })
	return c
}

func fill(t *testing.T, c *Conversation, random scripttest.Random) {
	t.Helper()
	add := func(message wire.Message) {
		_, err := c.Add(message)
		check(t, err)
	}
	for range 4 {
		add(wire.Message{Role: wire.User, Content: "q" + random.Text(3, awkward...)})
		answer := wire.Message{Role: wire.Assistant, Content: random.Text(3, awkward...), Reasoning: random.Text(2, awkward...)}
		for range random.IntN(4) {
			answer.ToolCalls = append(answer.ToolCalls, wire.ToolCall{ID: wire.NewCallID(), Name: "shell", Arguments: `{"command":"ls"}`})
		}
		add(answer)
		for _, call := range answer.ToolCalls {
			add(wire.Message{Role: wire.Tool, ToolCallID: call.ID, Content: random.Text(3, awkward...)})
		}
	}
}

// Whatever is deleted, each call is followed by its result; and a conversation
// that stayed open sends what one opened afresh does.
func TestRequestsStayValid(t *testing.T) {
	random := scripttest.NewRandom()
	for range 40 {
		dir := t.TempDir()
		c := open(t, dir)
		check(t, c.Lock(context.Background(), false))
		fill(t, c, random)
		names, _ := filepath.Glob(filepath.Join(dir, "*.md"))
		for range 5 {
			request, err := c.Request(nil, nil)
			check(t, err)
			checkPairs(t, request.Messages)
			fresh, err := open(t, dir).Request(nil, nil)
			check(t, err)
			if !reflect.DeepEqual(request, fresh) {
				t.Fatalf("open: %s\nfresh: %s", request.Messages, fresh.Messages)
			}
			check(t, os.RemoveAll(names[1+random.IntN(len(names)-1)]))
			if random.IntN(6) == 0 {
				check(t, os.RemoveAll(filepath.Join(dir, metaDir)))
				c = open(t, dir) // one that stayed open would still know the calls' ids
			}
		}
	}
}

func checkPairs(t *testing.T, messages []wire.JSON) {
	t.Helper()
	var open []string
	for _, encoded := range append(slices.Clone(messages), wire.JSON(`{"role":"user"}`)) {
		var message wire.Message
		check(t, wire.Decode(encoded, &message))
		if i := slices.Index(open, message.ToolCallID); i >= 0 {
			open = slices.Delete(open, i, i+1)
			continue
		}
		if message.Role == wire.Tool || len(open) > 0 {
			t.Fatalf("calls and results do not pair in %s", messages)
		}
		for _, call := range message.ToolCalls {
			open = append(open, call.ID)
		}
	}
}

// Whatever is undone, retried and redone, no file is lost, and each answer follows its own question.
func TestNothingSetAsideIsLost(t *testing.T) {
	random := scripttest.NewRandom()
	for range 20 {
		dir := t.TempDir()
		c, written := open(t, dir), 0
		add := func(role, text string) {
			_, err := c.Add(wire.Message{Role: role, Content: text})
			check(t, err)
			written++
		}
		for step := range 25 {
			messages, err := c.Messages()
			check(t, err)
			for i := 0; i < len(messages); i += 2 {
				if i+1 == len(messages) || messages[i].Role != wire.User || messages[i+1].Content != messages[i].Content {
					t.Fatalf("questions and answers do not pair in %+v", messages)
				}
			}
			switch action := random.IntN(5); {
			case action == 0 && len(messages) > 0:
				_, err = c.Undo()
			case action == 1 && len(messages) > 0:
				var old []string
				old, _, _ = c.Withhold()
				add(wire.Assistant, messages[len(messages)-1].Content)
				err = c.SetAside(old)
			case action <= 3 && len(c.sets()) > 0:
				_, _, err = c.Redo()
			default:
				add(wire.User, strconv.Itoa(step))
				add(wire.Assistant, strconv.Itoa(step))
			}
			check(t, err)
		}
		live, _ := filepath.Glob(filepath.Join(dir, "*.md"))
		aside, _ := filepath.Glob(filepath.Join(dir, asideDir, "*", "*.md"))
		if len(live)+len(aside) != written {
			t.Fatalf("%d files and %d set aside, of %d", len(live), len(aside), written)
		}
	}
}
