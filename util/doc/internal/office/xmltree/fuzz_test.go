package xmltree

import (
	"strings"
	"testing"
	"testing/iotest"
)

// How a file is cut into reads changes nothing.
func FuzzParse(f *testing.F) {
	f.Add(`<?xml version="1.0"?><x:a b='&lt;'><!-- c --><d/><![CDATA[e]]>&#x46;</x:a>`)
	f.Fuzz(func(t *testing.T, source string) {
		whole, err := Parse(strings.NewReader(source), "", nil)
		bytewise, otherErr := Parse(iotest.OneByteReader(strings.NewReader(source)), "", nil)
		if (err == nil) != (otherErr == nil) || err == nil && whole.Text() != bytewise.Text() {
			t.Errorf("%v, and a byte at a time %v", err, otherErr)
		}
	})
}
