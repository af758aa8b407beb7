package text

import (
	"slices"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

// findSlowly is the rule as the manual gives it. It returns where each match starts.
func findSlowly(lines, target []string) (starts []int) {
	indented := func(prefix string, lines []string) (trimmed []string) {
		for _, line := range lines {
			trimmed = append(trimmed, strings.TrimRight(prefix+line, " "))
		}
		return trimmed
	}
	same := func(a, b []string) bool { return slices.Equal(indented("", a), indented("", b)) }
	shifted := func(a, b []string) bool { return same(indented(" ", a), b) || same(a, indented(" ", b)) }
	for _, fits := range []func(a, b []string) bool{slices.Equal[[]string], same, shifted} {
		for i := 0; i+len(target) <= len(lines); i++ {
			if fits(lines[i:i+len(target)], target) {
				starts = append(starts, i)
			}
		}
		if starts != nil {
			break
		}
	}
	return starts
}

func TestTheIndexFindsWhatAScanDoesAfterAnyEdits(t *testing.T) {
	random := scripttest.NewRandom()
	some := func(count int) (lines []string) {
		for range count {
			lines = append(lines, []string{"a", "a", "b", "b", "b", "", " a", " b", "a "}[random.IntN(9)])
		}
		return lines
	}
	edits := 0
	for range 60 {
		lines := some(1 + random.IntN(300))
		doc, err := Parse(strings.Join(lines, "\n") + "\n")
		if err != nil {
			t.Fatal(err)
		}
		for round := 0; round < 60 && len(lines) > 0; round++ {
			longest := []int{4, 12, 12, 300}[round%4]
			from := random.IntN(len(lines))
			target := slices.Clone(lines[from:min(len(lines), from+1+random.IntN(longest))])
			target[0] = []string{target[0], Trim(target[0]), "b"}[random.IntN(3)]
			want, got := findSlowly(lines, target), doc.Find(target, nil)
			if len(got) != min(len(want), MostMatches) {
				t.Fatalf("%q is at %v in %q, but was found at %v", target, want, lines, got)
			}
			if len(got) == 0 {
				doc.Nearest(target)
			}
			if len(got) != 1 || got[0].Fit == Shifted {
				continue
			}
			replacement := some(random.IntN(longest))
			if err := doc.Replace(got[0], Edit{Target: target, Replacement: replacement}); err != nil {
				t.Fatal(err)
			}
			lines, edits = slices.Replace(lines, want[0], want[0]+len(target), replacement...), edits+1
			if content := doc.Content(); content != strings.Join(append(lines[:len(lines):len(lines)], ""), "\n") {
				t.Fatalf("the document is %q, not %q", content, lines)
			}
		}
	}
	if edits < 1000 {
		t.Fatalf("only %d edits were tried", edits)
	}
}
