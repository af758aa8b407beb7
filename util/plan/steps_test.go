package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kumi/lib/scripttest"
	"kumi/lib/wire"
)

// Whatever marks, spaces and line ends a list has, its steps are the same.
func TestListMarks(t *testing.T) {
	random := scripttest.NewRandom()
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 300 {
		var list strings.Builder
		var want []wire.Step
		for range 1 + random.IntN(5) {
			box := pick("", "[ ] ", "[] ", "[x] ", "[X] ")
			step := wire.Step{Text: pick("Fix it", "3.5 is old", "-v is broken", "*.go", "[x]y", "#12 again", "直す"), Done: strings.ContainsAny(box, "xX")}
			list.WriteString(pick("", "  ", "\t") + pick("", "- ", "*  ", "+\t", "• ", "1. ", "12) ") + box + step.Text + pick("\n", "\r\n", "\r", " \n\n"))
			want = append(want, step)
		}
		if got, err := stepsOf(list.String()); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q gave %v, %v", list.String(), got, err)
		}
	}
}

func TestNumbers(t *testing.T) {
	for words, want := range map[string]string{
		"2": "[2]", "1 3": "[1 3]", "1,3, 4": "[1 3 4]", "2-4": "[2 3 4]", "1..2": "[1 2]", "Step #2.": "[2]", "1 and 2": "[1 2]",
		"": "[]", "3-1": "[]", "fix 2": "[]", "1.5": "[]", "1-99999999999": "[]",
	} {
		if got := fmt.Sprint(numbersOf(words)); got != want {
			t.Errorf("%q gave %s, want %s", words, got, want)
		}
	}
}
