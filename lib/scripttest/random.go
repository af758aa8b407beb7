package scripttest

import (
	"math/rand/v2"
	"strings"
)

// Random makes inputs for property tests, the same ones in every run.
type Random struct{ *rand.Rand }

// NewRandom returns a Random with a fixed seed.
func NewRandom() Random { return Random{rand.New(rand.NewPCG(1, 2))} }

// Text joins up to most of the parts.
func (r Random) Text(most int, parts ...string) string {
	var text strings.Builder
	for range r.IntN(most + 1) {
		text.WriteString(parts[r.IntN(len(parts))])
	}
	return text.String()
}

// Split cuts text into pieces, at any byte.
func (r Random) Split(text string) (pieces []string) {
	for text != "" {
		size := 1 + r.IntN(min(len(text), 1<<r.IntN(8)))
		pieces, text = append(pieces, text[:size]), text[size:]
	}
	return pieces
}
