package named

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Key returns what a terminal sends for the key with the given name.
func Key(name string) (string, error) {
	keys := map[string]string{
		"enter": "\r", "tab": "\t", "esc": "\x1b", "backspace": "\x7f",
		"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D",
	}
	name = strings.ToLower(name)
	if letter, found := strings.CutPrefix(name, "ctrl-"); found && len(letter) == 1 && 'a' <= letter[0] && letter[0] <= 'z' {
		return string(letter[0] & 0x1f), nil
	}
	if key, found := keys[name]; found {
		return key, nil
	}
	return "", fmt.Errorf("unknown key %.40q (there are ctrl-a to ctrl-z, %s)", name, strings.Join(slices.Sorted(maps.Keys(keys)), ", "))
}
