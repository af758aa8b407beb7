package prompts

import (
	_ "embed" // for go:embed
	"strings"
)

//go:embed skills.md
var skills string

// Skills returns the line under a heading of skills.md. Each name and value in fill replaces a {{name}}.
func Skills(part string, fill ...string) string {
	pairs := make([]string, 0, len(fill))
	for i := 0; i < len(fill); i += 2 {
		pairs = append(pairs, "{{"+fill[i]+"}}", fill[i+1])
	}
	_, below, _ := strings.Cut(skills, "\n# "+part+"\n")
	line, _, _ := strings.Cut(below, "\n")
	return strings.NewReplacer(pairs...).Replace(line)
}
