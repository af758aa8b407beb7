package passage

import (
	"strings"
	"testing"
)

// Every word can be found in some passage.
func FuzzSplit(f *testing.F) {
	f.Add("# ЖЖ\n\nЖ. Ж\n\n<!-- page 2 -->\n|Ж|b|\n|-|-|\n|1|2|\n\n```\n# Ж\n```\n", uint8(30))
	f.Fuzz(func(t *testing.T, part string, times uint8) {
		text, kept := Clean(strings.Repeat(part, int(times))), 0
		for _, passage := range Split(text) {
			kept += strings.Count(passage.Text+strings.Join(passage.Headings, ""), "Ж")
		}
		if want := strings.Count(text, "Ж"); kept < want {
			t.Errorf("%d of %d letters are kept", kept, want)
		}
	})
}
