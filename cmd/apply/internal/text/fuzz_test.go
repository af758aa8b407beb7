package text

import "testing"

// A file that is read and written again keeps every byte.
func FuzzDocument(f *testing.F) {
	f.Add("\xef\xbb\xbfone\r\n\ttwo\nthree")
	f.Add("\xff\xfea\x00\r\x00\n\x00")
	f.Fuzz(func(t *testing.T, content string) {
		if document, err := Parse(content); err == nil && document.Content() != content {
			t.Errorf("it became %q", document.Content())
		}
	})
}
