package editor

import (
	"os"
	"strings"

	"kumi/lib/dirs"
)

// Path reads a typed path as a shell would: a terminal quotes or escapes a file that is dragged onto it.
func Path(source string) string {
	if _, err := os.Stat(source); err == nil {
		return source
	}
	if last := len(source) - 1; last > 0 && source[0] == source[last] && strings.ContainsRune(`'"`, rune(source[0])) {
		source = source[1:last]
	} else {
		source = strings.NewReplacer(`\\`, `\`, `\`, "").Replace(source)
	}
	return dirs.Expand(source)
}
