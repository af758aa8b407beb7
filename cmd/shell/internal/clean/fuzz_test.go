package clean_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"kumi/cmd/shell/internal/clean"
)

func FuzzCleaner(f *testing.F) {
	f.Add("one\r\n\x1b[31mtw", "o\x1b[2K\x1b[1A\rthr\xc3\xa9e\b\x1b]0;title\a\n")
	f.Fuzz(func(t *testing.T, first, second string) {
		whole := cleaned(clean.New, first+second)
		if split := cleaned(clean.New, first, second); split != whole || !utf8.ValidString(whole) || strings.ContainsAny(whole, "\x1b\r\x00") {
			t.Errorf("it gives %q, and in two writes %q", whole, split)
		}
	})
}
