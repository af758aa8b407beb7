// Package fence finds and makes Markdown's fenced code blocks.
//
// A Markdown library would add its start-up to every call of llm.
package fence

import "strings"

// First returns the content of the first code block in text. A block inside a
// list or a quote loses the indent of its fence.
func First(text string) (code string, found bool) {
	var block strings.Builder
	var opening, margin string
	for line := range strings.Lines(text) {
		if opening == "" {
			margin, opening = opens(line)
			continue
		}
		for i := 0; i < len(margin) && line != "" && (line[0] == ' ' || line[0] == margin[i] && strings.IndexByte(">\t", line[0]) >= 0); i++ {
			line = line[1:]
		}
		bare := strings.TrimSpace(line)
		if strings.HasPrefix(bare, opening) && strings.Trim(bare, opening[:1]) == "" && strings.Index(line, opening) < 4 && line[0] != '\t' {
			return block.String(), true
		}
		block.WriteString(line)
	}
	return "", false // a block that is never closed may not be whole
}

// opens returns the fence that line opens, if any, and what stands before it.
func opens(line string) (margin, fence string) {
	rest := strings.TrimLeft(line, " \t>-*+0123456789.)")
	margin = line[:len(line)-len(rest)]
	for _, mark := range []string{"`", "~"} {
		info := strings.TrimLeft(rest, mark)
		if size := len(rest) - len(info); size >= 3 && (mark == "~" || !strings.Contains(info, mark)) {
			return margin, rest[:size]
		}
	}
	return "", ""
}

// Around returns text as a block that nothing in it can close, with no last newline.
func Around(text string) string {
	longest, run := 2, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}
