package servers

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

func TestCommandLineSplitsAgain(t *testing.T) {
	random := scripttest.NewRandom()
	for range 5000 {
		words := make([]string, 1+random.IntN(4))
		for i := range words {
			words[i] = random.Text(4, "a", " ", "'", `"`, "$", "{", "}", "${", `\`, "é", "\t")
		}
		if again, err := splitLine(commandLine(words)); err != nil || !slices.Equal(again, words) {
			t.Fatalf("%q is written %s, and read as %q (%v)", words, commandLine(words), again, err)
		}
	}
}

func TestAmendKeepsEveryComment(t *testing.T) {
	random := scripttest.NewRandom()
	for range 3000 {
		comments := 0
		gap := func() string {
			text := []string{"", " ", "\n  ", " // note#\n  ", " /* note# */ ", "\r\n"}[random.IntN(6)]
			if strings.Contains(text, "#") {
				comments++
			}
			return strings.Replace(text, "#", fmt.Sprintf("%d.", comments), 1)
		}
		list := func(items ...string) string {
			items = items[:random.IntN(len(items)+1)]
			for i := range items {
				items[i] = gap() + items[i] + gap()
			}
			if len(items) > 0 && random.IntN(2) == 0 {
				items = append(items, "")
			}
			return strings.Join(items, ",") + gap()
		}
		text := `{"mcpServers": {"s": {` + gap() + `"Args": [` + list(`"a"`, `"b"`, `3`, `"d"`) + `],` + gap() + `"timeout": 9,` + gap() +
			`"env": {"OLD": "1",` + list(`"A": "1"`, `"B": null`) + `}, "command": "old"` + gap() + `}}}`
		file, err := Parse("mcp.json", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		command := append([]string{"new"}, strings.Fields(random.Text(5, "a ", "b ", "3 ", "d ", "x "))...)
		err = file.Amend(Amendment{Draft: Draft{Name: "s", Command: command, Env: []string{"A=2"}}, UnsetEnv: []string{"OLD"}, Disabled: new(true)}, Store{})
		if err != nil {
			t.Fatalf("%v\nfor %q in\n%s", err, command, text)
		}
		entry := file.Entries[0]
		right := slices.Equal(entry.define().commandWords(), command) && entry.Disabled() &&
			entry.value.Get("timeout").Int() == 9 && entry.value.Get("env.A").Str == "2" && !entry.value.Get("env.OLD").Exists()
		for i := range comments {
			right = right && strings.Count(file.text, fmt.Sprintf("note%d.", i+1)) == 1
		}
		if !right {
			t.Fatalf("with %q,\n%s\nbecame\n%s", command, text, file.text)
		}
	}
}
