package prose

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzParts(f *testing.F) {
	f.Add("# T\n\nOne. Two, e.g. *three*!\n\n- [a](b)\n\n|a|\n|-|\n|日本語。|\n\n```\nc\n```", uint8(0))
	f.Fuzz(func(t *testing.T, text string, more uint8) {
		limit := 20 + int(more)
		for _, part := range new(Reading).Parts(Clean(strings.ToValidUTF8(text, "")), limit) {
			if utf8.RuneCountInString(part) > limit || strings.TrimSpace(part) == "" {
				t.Errorf("a part is %q", part)
			}
		}
	})
}
