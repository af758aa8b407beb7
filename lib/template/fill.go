package template

import (
	"strings"
	"unicode"
)

// Fill replaces each {{name}} in text with its value, in one pass, so that a
// value's own braces stay text. \{{ is a literal {{. It returns the names that had no value.
func Fill(text string, value func(name string) (string, bool)) (filled string, missing []string) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{{")
		if !found {
			out.WriteString(text)
			return out.String(), missing
		}
		if plain, escaped := strings.CutSuffix(before, `\`); escaped {
			out.WriteString(plain + "{{")
			text = rest
			continue
		}
		end := max(0, strings.IndexAny(rest, "{}\n"))
		name := strings.TrimSpace(rest[:end])
		if !strings.HasPrefix(rest[end:], "}}") || !strings.ContainsFunc(name, isWordy) {
			out.WriteString(before + "{") // in {"a":{{{name}}}} the name starts one brace later
			text = text[len(before)+1:]
			continue
		}
		replacement, known := value(name)
		if !known {
			missing = append(missing, name)
		}
		out.WriteString(before)
		out.WriteString(replacement)
		text = rest[end+len("}}"):]
	}
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Names returns the name of each {{name}} in texts, in order.
func Names(texts ...string) []string {
	_, names := Fill(strings.Join(texts, "\n"), func(string) (string, bool) { return "", false })
	return names
}
