package editor

import (
	"kumi/lib/input"
	"kumi/lib/term"
)

// Compose returns text as the user's editor leaves it, or as it was if that fails.
func Compose(text string) string {
	edited, err := input.Compose(text)
	if err != nil {
		term.Warn("%v", err)
		return text
	}
	return edited
}
