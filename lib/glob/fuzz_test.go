package glob

import (
	"strings"
	"testing"
)

// Another line end changes no verdict.
func FuzzRules(f *testing.F) {
	f.Add("*.log\n!keep.log\n/a/**/[b-d]?/\n\\#x\\ \n[[:alpha:]]*", "a/x/b1")
	f.Add("a/**\n", "/")
	f.Fuzz(func(t *testing.T, rules, path string) {
		if strings.Contains(rules, "\r") {
			return
		}
		if Parse(rules, false).Judge(path, true) != Parse(strings.ReplaceAll(rules, "\n", "\r\n"), false).Judge(path, true) {
			t.Error("CRLF gives another verdict")
		}
	})
}
