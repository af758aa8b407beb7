package gitdiff

import (
	"strings"

	"kumi/lib/term"
)

// Coloured draws a diff for a terminal. It goes by where a line stands, since a
// removed line may itself start with two dashes.
func Coloured(diff string) string {
	var drawn strings.Builder
	inHunk := false
	for line := range strings.Lines(diff) {
		inHunk = inHunk && !strings.HasPrefix(line, "diff ") && line[0] != '#' || strings.HasPrefix(line, "@@")
		style := "1"
		if inHunk {
			style = map[byte]string{'@': "36", '-': "31", '+': "32"}[line[0]]
		}
		drawn.WriteString("\x1b[" + style + "m" + strings.TrimRight(term.Visible(line), "\r\n") + "\x1b[m\n")
	}
	return drawn.String()
}
