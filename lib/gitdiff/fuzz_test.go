package gitdiff

import (
	"strings"
	"testing"
)

// No file's content or name can pass for another file in a diff.
func FuzzSplit(f *testing.F) {
	f.Add("a b", "one\n-- two\n", "diff --git a/x b/x\n++ y")
	f.Fuzz(func(t *testing.T, path, old, content string) {
		if path == "" || old == content {
			return
		}
		var diff strings.Builder
		Write(&diff, File{From: path, To: path, Old: old, New: content, OldMode: 0o644, NewMode: 0o644}, nil)
		if parts := Split(diff.String()); len(parts) != 1 || parts[0].Path != path {
			t.Errorf("%q is read as %q", diff.String(), parts)
		}
	})
}
