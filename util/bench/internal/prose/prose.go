// Package prose makes text that is the same in every run, and that costs an
// encoder what real text does: it has newlines, quotes and some non-ASCII.
package prose

import (
	"math/rand/v2"
	"strings"
)

var (
	common = strings.Fields(`the of and to in is that it for on with as was be by at this from or an
		shell process signal buffer request answer terminal directory file line stream pipe reads writes
		returns waits until before because every without configuration permission descriptor`)
	rare = []string{
		` "quoted"`, ` "no such file"`, " it's", " `make test`", ` C:\temp`, " <stdin>", " &&", "\n\treturn",
		" café", " naïve", " —", " 日本語", " привет", " 🙂",
	}
)

// Writer yields one fixed sequence of text.
type Writer struct{ random *rand.Rand }

// New returns a Writer at the start of the sequence.
func New() Writer { return Writer{rand.New(rand.NewPCG(1, 2))} }

func (w Writer) token() string {
	switch roll := w.random.IntN(100); {
	case roll < 7:
		return ".\n"
	case roll < 12:
		return ","
	case roll < 17:
		return rare[w.random.IntN(len(rare))]
	}
	return " " + common[w.random.IntN(len(common))]
}

// Tokens returns count pieces of the size that models stream. The first and
// last are not blank, since some clients trim an answer.
func (w Writer) Tokens(count int) []string {
	tokens := make([]string, count)
	for i := range tokens {
		tokens[i] = w.token()
	}
	tokens[0], tokens[count-1] = "Here", " ends."
	return tokens
}

// Text returns a few bytes more than size, with no blank at either end.
func (w Writer) Text(size int) string {
	var text strings.Builder
	for text.WriteString("Here"); text.Len() < size; {
		text.WriteString(w.token())
	}
	return text.String() + " ends."
}
