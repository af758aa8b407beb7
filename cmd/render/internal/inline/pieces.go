package inline

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"

	"kumi/cmd/render/internal/maths"
)

// A line is styled in pieces, so that its first rows are final long before it ends.
const (
	// MinPiece is the least that is worth styling by itself.
	MinPiece = 64
	// maxPiece is where text with no space in it is cut.
	maxPiece = 2048
)

// Cut returns the size of the first piece of a line, or 0 if that has not
// ended yet. More text never changes a size that it has returned.
func Cut[Text string | []byte](line Text) int {
	for i := MinPiece; i < len(line); i++ {
		if line[i-1] == ' ' && line[i] > ' ' || i >= maxPiece && utf8.RuneStart(line[i]) || i >= maxPiece+utf8.UTFMax {
			return i
		}
		if line[i-1] >= utf8.RuneSelf {
			if last := string(line[i-3 : i]); (last == "。" || last == "，" || last == "、") && line[i] >= utf8.RuneSelf {
				return i
			}
		}
	}
	return 0
}

// noteOpen looks in plain text for marks that are plain only for want of their other half.
func (w *walker) noteOpen(start, stop int) {
	for at := start; at < stop; {
		mark, end := w.source[at], at+1
		for end < stop && w.source[end] == mark && mark != '\\' {
			end++
		}
		rest := w.source[end:]
		leads := len(rest) > 0 && !util.IsSpace(rest[0]) && (at == 0 || !util.IsAlphaNumeric(w.source[at-1]) || mark != '_' && end-at > 1)
		open := false
		switch mark {
		case '\\':
			_, open = maths.Span(w.source[at:])
			end = min(end+1, len(w.source))
		case '$':
			_, open = maths.Span(w.source[at:])
		case '`':
			open = true
		case '*', '_', '~':
			open = leads
		case '[':
			open = bytes.Count(w.source[at:], []byte("[")) > bytes.Count(rest, []byte("]"))
		case ']':
			open = bytes.HasPrefix(rest, []byte("("))
		}
		if open {
			w.open = append(w.open, string(w.source[at:end]))
		}
		at = end
	}
}

// Finish closes the emphasis and code that a text has so far only opened, so
// that they take their style at once and their marks do not flicker past.
func (s Styler) Finish(markdown string) string {
	if s.Marks {
		return markdown
	}
	markdown = strings.TrimRight(markdown, "*~` \t\n")
	_, open := s.Piece(markdown, 0)
	if code := slices.IndexFunc(open, func(mark string) bool { return mark[0] == '`' }); code >= 0 {
		open = open[:code+1]
	}
	for _, mark := range slices.Backward(open) {
		if mark[0] == '*' || mark[0] == '`' || mark == "~~" {
			markdown += mark
		}
	}
	return markdown
}
