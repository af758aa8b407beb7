// Package fence finds and makes Markdown's fenced code blocks.
//
// A Markdown library would add its start-up to every call of llm.
package fence

import "strings"

// First returns the content of the first code block in text. A block inside a
// list or a quote loses the indent of its fence. One whose end is unclear may
// not be whole, and is not found.
func First(text string) (code string, found bool) {
	var block strings.Builder
	var opening, margin, language string
	// Models put a README's own blocks inside a fence of the same length.
	depth, read := 0, 0
	for line := range strings.Lines(text) {
		if read += len(line); opening == "" {
			margin, opening = opens(line)
			language = strings.ToLower(strings.TrimSpace(line[len(margin)+len(opening):]))
			continue
		}
		for i := 0; i < len(margin) && line != "" && (line[0] == ' ' || line[0] == margin[i] && strings.IndexByte(">\t", line[0]) >= 0); i++ {
			line = line[1:]
		}
		bare := strings.TrimSpace(line)
		switch isFence := strings.HasPrefix(bare, opening) && strings.Index(line, opening) < 4 && line[0] != '\t'; {
		case !isFence, strings.Contains(strings.TrimLeft(bare, opening[:1]), opening[:1]):
		case strings.Trim(bare, opening[:1]) != "":
			depth++
		case depth > 0:
			depth--
		case (language == "md" || language == "markdown") && nextIsBare(text[read:], opening):
			return "", false // this fence may as well open a block inside
		default:
			return block.String(), true
		}
		block.WriteString(line)
	}
	return "", false
}

func nextIsBare(text, fence string) bool {
	for line := range strings.Lines(text) {
		if bare := strings.TrimSpace(line); strings.HasPrefix(bare, fence) {
			return bare == fence
		}
	}
	return false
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
	longest := 2
	for rest := text; ; {
		at := strings.IndexByte(rest, '`')
		if at < 0 {
			break
		}
		after := strings.TrimLeft(rest[at:], "`")
		longest, rest = max(longest, len(rest)-at-len(after)), after
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}
