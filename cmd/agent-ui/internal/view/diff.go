package view

import (
	"regexp"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"
	"mvdan.cc/sh/v3/syntax"

	"kumi/lib/styled"
	"kumi/lib/term"
)

// Diff draws a unified diff whole, behind a margin.
func (w Width) Diff(margin styled.Span, diff string) (rows []styled.Row) {
	lines := Lines(diff)
	for i := 0; i < len(lines); i++ {
		line, style := lines[i], styled.Style(0)
		switch {
		case startsFile(lines[i:]):
			line, style = fileName(line[4:], lines[i+1][4:]), styled.Bold
			i++
		case strings.HasPrefix(line, "diff --git ") && hasHunks(lines[i+1:]), strings.HasPrefix(line, "index "):
			continue
		case (line == "new file mode 100644" || line == "deleted file mode 100644") && hasHunks(lines[i+1:]): // the file's name says so
			continue
		case strings.HasPrefix(line, "+"):
			style = styled.Green
		case strings.HasPrefix(line, "-"):
			style = styled.Red
		case !strings.HasPrefix(line, " "):
			style = styled.Dim
		}
		more := styled.Span{Text: margin.Text + " ", Style: margin.Style}
		rows = append(rows, (w-1).Fold(margin, more, styled.Span{Text: term.Exact(line), Style: style})...)
	}
	return rows
}

func startsFile(lines []string) bool {
	return len(lines) > 2 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ") && strings.HasPrefix(lines[2], "@@")
}

// hasHunks looks past git's own header, which alone names a file that has none.
func hasHunks(lines []string) bool {
	for i := 0; i < len(lines) && !strings.HasPrefix(lines[i], "diff --git "); i++ {
		if startsFile(lines[i:]) {
			return true
		}
	}
	return false
}

func fileName(from, to string) string {
	from, to = strings.TrimPrefix(strings.TrimSpace(from), "a/"), strings.TrimPrefix(strings.TrimSpace(to), "b/")
	switch {
	case from == "/dev/null":
		return to + " (new)"
	case to == "/dev/null":
		return from + " (deleted)"
	case from != to:
		return from + " → " + to
	}
	return to
}

// edit is a heredoc that is given to apply: its text, and where that stands in the command, with its last line.
type edit struct {
	reply    string
	from, to int
}

// edits goes by the shell's own grammar, so that nothing which would run is taken for one.
func edits(command string) (found []edit) {
	if !strings.Contains(command, "apply") {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	taken := 0
	for node := range syntax.Preorder(file) {
		statement, _ := node.(*syntax.Stmt)
		if statement == nil {
			continue
		}
		if call, _ := statement.Cmd.(*syntax.CallExpr); call == nil || len(call.Args) == 0 || call.Args[0].Lit() != "apply" {
			continue
		}
		for _, redirect := range statement.Redirs {
			if redirect.Hdoc == nil {
				continue
			}
			// One with an expansion in it has no literal text, and one that the parser has changed is not found.
			reply, from := redirect.Hdoc.Lit(), min(len(command), int(redirect.Hdoc.Pos().Offset()))
			if rest, same := strings.CutPrefix(command[from:], reply); same && reply != "" && from >= taken {
				_, rest, _ = strings.Cut(rest, "\n")
				taken = len(command) - len(rest)
				found = append(found, edit{reply, from, taken})
			}
		}
	}
	return found
}

// Edits takes out of a command what it gives to apply, and returns that as a diff.
func Edits(command string) (outline, diff string) {
	taken := 0
	for _, edit := range edits(command) {
		outline, diff, taken = outline+command[taken:edit.from], diff+asDiff(edit.reply), edit.to
	}
	return outline + command[taken:], diff
}

var block = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?ms)^<{7,} (?:TARGET|SEARCH)\r?\n(.*?)^={7,}\r?\n(.*?)^>{7,} REPLACE\r?\n`)
})

// asDiff rewrites the blocks of a reply. Where they will be placed is for apply to find, so the hunks have no numbers.
func asDiff(reply string) string {
	var diff strings.Builder
	taken, path := 0, ""
	for _, at := range block().FindAllStringSubmatchIndex(reply, -1) {
		above := strings.TrimSpace(reply[taken:at[0]])
		if above != "" && above != path && !strings.Contains(above, "\n") {
			path = above
			diff.WriteString("--- a/" + path + "\n+++ b/" + path + "\n")
		} else if above != "" && above != path {
			diff.WriteString(above + "\n")
		}
		hunks := Lines(udiff.Unified("", "", reply[at[2]:at[3]], reply[at[4]:at[5]]))
		for _, line := range hunks[min(2, len(hunks)):] {
			if strings.HasPrefix(line, "@@") {
				line = "@@"
			}
			diff.WriteString(line + "\n")
		}
		taken = at[1]
	}
	return diff.String() + reply[taken:]
}
