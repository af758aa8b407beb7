package fence

import "strings"

// Closed returns text with the fence that ends its last code block, if that is still open.
func Closed(text string) string {
	// margins continue the quotes and items that are open.
	var margins []string
	fence, inParagraph := "", false
	for line := range strings.Lines(text) {
		rest, kept := within(strings.ReplaceAll(strings.TrimRight(line, " \t\r\n"), "\t", "    "), margins)
		if fence != "" && kept == len(margins) {
			if bare := unindent(rest); strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				fence = ""
			}
			continue
		}
		rest, opened := containers(rest)
		before, opening := opens(unindent(rest))
		if fence = ""; before == "" {
			fence = opening
		}
		isText := fence == "" && rest != "" && rest[0] != '#'
		if lazy := inParagraph && isText && len(opened) == 0; !lazy {
			margins, inParagraph = append(margins[:kept], opened...), isText && unindent(rest)[0] != ' '
		}
	}
	if fence == "" {
		return text
	}
	return strings.TrimSuffix(text, "\n") + "\n" + strings.Join(margins, "") + fence
}

// unindent drops the three spaces that may stand before any mark.
func unindent(line string) string {
	return line[min(3, len(line)-len(strings.TrimLeft(line, " "))):]
}

// within returns how many of the margins a line has, and what follows them.
func within(line string, margins []string) (rest string, kept int) {
	for _, margin := range margins {
		if quoted, ok := strings.CutPrefix(unindent(line), ">"); ok && margin == "> " {
			line = strings.TrimPrefix(quoted, " ")
		} else if margin != "> " && (line == "" || strings.HasPrefix(line, margin)) {
			line = strings.TrimPrefix(line, margin)
		} else {
			break
		}
		kept++
	}
	return line, kept
}

// containers returns the margins of the quotes and items that a line opens, and what follows their marks.
func containers(line string) (rest string, margins []string) {
	for {
		bare := unindent(line)
		after, marks := strings.TrimLeft(bare, "0123456789"), ".)"
		if after == bare {
			marks = "-*+"
		}
		switch {
		case strings.HasPrefix(bare, ">"):
			line, margins = strings.TrimPrefix(bare[1:], " "), append(margins, "> ")
		case len(after) > 2 && after[1] == ' ' && strings.Contains(marks, after[:1]):
			if rest = unindent(after[2:]); rest[0] == ' ' { // indented code
				rest = after[2:]
			}
			line, margins = rest, append(margins, strings.Repeat(" ", len(line)-len(rest)))
		default:
			return line, margins
		}
	}
}
