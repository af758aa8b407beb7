package term

import (
	"fmt"
	"strings"
	"unicode"
)

// Visible returns text with everything that a terminal would act on spelled
// out, as cat -v does: control characters other than tabs and line ends, and
// the marks that override the direction of writing.
func Visible(text string) string {
	var shown strings.Builder
	shown.Grow(len(text))
	for i, r := range text {
		switch {
		case r == '\n', r == '\t', strings.HasPrefix(text[i:], "\r\n"):
			shown.WriteRune(r)
		case r < 0x20, r == 0x7f:
			shown.WriteByte('^')
			shown.WriteRune(r ^ 0x40)
		case unicode.IsControl(r), 0x202a <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069:
			fmt.Fprintf(&shown, "<U+%04X>", r)
		default:
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// Exact is Visible for text that a person is asked to approve: a carriage
// return before a newline is spelled out too, as is whatever has no shape.
func Exact(text string) string {
	var shown strings.Builder
	for _, r := range Visible(strings.ReplaceAll(text, "\r", "^M")) {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) {
			shown.WriteRune(r)
		} else {
			fmt.Fprintf(&shown, "<U+%04X>", r)
		}
	}
	return shown.String()
}

// ShellWord quotes text so that a shell reads it as one word, and expands nothing in it.
func ShellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// ExactLine is Exact for a text that must not start a line or a column of its own.
func ExactLine(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Exact(text), "\n", "^J"), "\t", "^I")
}
