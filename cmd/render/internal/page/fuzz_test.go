package page

import (
	"strings"
	"testing"
	"unicode"
)

func FuzzPage(f *testing.F) {
	f.Add("# T\n\n- a **b**\n  > `c` [d](e)\n\n|a|b|\n|-|:-:|\n|日本|$x^2$|\n\n```go\nf()\n```\n", uint8(40))
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		if shown := plain(draw(text, 10+int(width))); strings.ContainsFunc(shown, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Errorf("it is drawn as %q", shown)
		}
	})
}
