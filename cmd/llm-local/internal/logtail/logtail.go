// Package logtail quotes the end of another program's output in an error.
package logtail

import (
	"os"
	"strings"
)

const quotedLines = 8

// File returns the last lines of a log, each on an indented line of its own.
func File(path string) string {
	content, _ := os.ReadFile(path)
	return Text(string(content))
}

// Text is File for output that is at hand.
func Text(output string) string {
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' || r == '\r' })
	return "\n  " + strings.Join(lines[max(0, len(lines)-quotedLines):], "\n  ")
}
