package skill

import (
	"path/filepath"
	"strings"
	"testing"
)

// A skill's name becomes a folder's, and its description a line of a prompt.
func FuzzParse(f *testing.F) {
	f.Add("---\r\nname: 'a-b'\r\ndescription: >\r\n  c: d\r\n  e\r\n---\r\nbody")
	f.Fuzz(func(t *testing.T, content string) {
		if skill, err := Parse("folder", []byte(content)); err == nil && (!filepath.IsLocal(skill.Name) || strings.ContainsAny(skill.Name+skill.Description, "\n\x1b")) {
			t.Errorf("it has the name %q and the description %q", skill.Name, skill.Description)
		}
	})
}
