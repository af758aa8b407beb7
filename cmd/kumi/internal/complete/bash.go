package complete

import (
	"context"
	"strings"
	"unicode"

	"kumi/lib/tool"
)

// forBash does what zsh and fish do themselves. Bash has cut the line at every = and :, and will
// put an answer in the place of the last piece just as it is, so it must be matched and quoted.
func forBash(ctx context.Context, line, piece string) answer {
	whole, start := readLine(line), readLine(strings.TrimSuffix(line, piece))
	if whole.redirects || len(whole.words) < 2 {
		return answer{use: useFiles}
	}
	found := complete(ctx, whole.words)
	var fitting []tool.Suggestion
	for _, word := range found.words {
		if strings.HasPrefix(word.Value, whole.last()) && !strings.ContainsFunc(word.Value, unicode.IsControl) {
			fitting = append(fitting, tool.Suggestion{Value: quote(strings.TrimPrefix(word.Value, start.last()), start.open)})
		}
	}
	return answer{found.use, fitting}
}

// line is one command as far as it is typed, which no parser of whole commands would take.
type line struct {
	// words have no quotes, and the last may be empty.
	words []string
	// open is the quote that is not closed yet.
	open rune
	// redirects says that the last word follows < or >.
	redirects bool
}

func (l line) last() string { return l.words[len(l.words)-1] }

func readLine(text string) (l line) {
	var word strings.Builder
	begun, escaped := false, false
	end := func() {
		if begun && !l.redirects {
			l.words = append(l.words, word.String())
		}
		l.redirects = l.redirects && !begun
		word.Reset()
		begun = false
	}
	for _, r := range text {
		switch {
		case escaped && r == '\n':
			escaped = false
			continue
		case escaped:
			if escaped = false; l.open == '"' && !strings.ContainsRune("$`\"\\", r) {
				word.WriteByte('\\')
			}
			word.WriteRune(r)
		case r == '\\' && l.open != '\'':
			escaped = true
			continue
		case l.open != 0 && r == l.open:
			l.open = 0
		case l.open != 0:
			word.WriteRune(r)
		case r == '\'' || r == '"':
			l.open = r
		case r == '<' || r == '>':
			begun = begun && strings.Trim(word.String(), "0123456789&") != "" // the 2 of 2> is no argument
			end()
			l.redirects = true
			continue
		case r == ' ' || r == '\t' || r == '\n':
			end()
			continue
		default:
			word.WriteRune(r)
		}
		begun = true
	}
	l.words = append(l.words, word.String())
	return l
}

// quote writes text for a place where that quote is open, and leaves it open.
func quote(text string, open rune) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case open == '\'' && r == '\'':
			quoted.WriteString(`'\''`)
		case open == '"' && r == '!': // a backslash would stay
			quoted.WriteString(`"\!"`)
		case open == '"' && strings.ContainsRune("$`\"\\", r), open == 0 && strings.ContainsRune(" !\"#$&'()*;<>?[\\]^`{|}~", r):
			quoted.WriteString(`\` + string(r))
		default:
			quoted.WriteRune(r)
		}
	}
	// Readline closes the quote only if the text does not end in one.
	if open != 0 && strings.HasSuffix(quoted.String(), string(open)) {
		quoted.WriteRune(open)
	}
	return quoted.String()
}
