package page

import "testing"

// Links that keep their targets leave a page as it is.
func FuzzPage(f *testing.F) {
	f.Add("---\ntags: [a]\nup: \"[[b]]\"\n---\n# H\n[[c#d|e]] ![f](<g h.md> \"t\") `[[no]]` ^id\n\n[r]: i.md\n")
	f.Fuzz(func(t *testing.T, text string) {
		Values(text)
		OutlineOf(text).Section("H")
		if after := Retarget(text, func(link Link) string { return link.Target }); after != text {
			t.Errorf("it became %q", after)
		}
	})
}
