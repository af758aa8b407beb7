package fence

import (
	"slices"
	"strings"
	"testing"
)

func FuzzAround(f *testing.F) {
	f.Add("a\n```go\n~~~\n")
	f.Fuzz(func(t *testing.T, text string) {
		First(Closed(text))
		if code, found := First(Around(text)); !found || !slices.Equal(strings.Fields(code), strings.Fields(text)) {
			t.Errorf("it comes back as %q", code)
		}
	})
}
