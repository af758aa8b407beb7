package editor

import (
	"fmt"
	"slices"
	"strings"
)

// Text past these sizes is folded.
const (
	maxShownLines = 15
	maxShownBytes = 2000
)

// folds holds the texts that the text area shows only a label of, each after
// its label. They are those that are long, or that it would change, as it does tabs.
type folds []string

func (f *folds) fold(text string) string {
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	if lines <= maxShownLines && len(text) <= maxShownBytes && !strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !isPlain(r) }) {
		return text
	}
	size := fmt.Sprintf("%d lines", lines)
	if lines == 1 {
		size = fmt.Sprintf("%d bytes", len(text))
	}
	label := fmt.Sprintf("[text %d: %s]", len(*f)/2+1, size)
	*f = append(*f, label, text)
	return label
}

func (f *folds) unfold(text string) string { return strings.NewReplacer(*f...).Replace(text) }

// widen returns a range of text, with the whole of any label that it starts or ends in.
func (f *folds) widen(text string, from, to int) (start, end int) {
	start, end = from, to
	for pair := range slices.Chunk(*f, 2) {
		label := pair[0]
		for at := max(0, from-len(label)); at < to; at++ {
			if strings.HasPrefix(text[at:], label) && at+len(label) > from {
				start, end = min(start, at), max(end, at+len(label))
			}
		}
	}
	return start, end
}
