package secret

import (
	"iter"
	"strings"
)

const maskStart = "[kumi-masked:"

// Mask returns what a model is shown in place of the value of the secret with that name.
func Mask(name string) string {
	return maskStart + strings.Map(func(r rune) rune {
		if isForeignToName(r) {
			return '_'
		}
		return r
	}, name) + "]"
}

// Masks yields each mask in a text.
func Masks(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			var found bool
			if _, text, found = strings.Cut(text, maskStart); !found {
				return
			}
			if end := strings.IndexFunc(text, isForeignToName); end > 0 && text[end] == ']' && !yield(maskStart+text[:end+1]) {
				return
			}
		}
	}
}

func isForeignToName(r rune) bool {
	return !isDigitOrUpper(r) && (r < 'a' || r > 'z') && !strings.ContainsRune("_.-", r)
}
