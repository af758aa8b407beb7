package keys

import (
	"net/url"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

func TestEachNameGetsOneFileOfItsOwn(t *testing.T) {
	random, owners := scripttest.NewRandom(), map[string]string{}
	for range 5000 {
		name := random.Text(4, "a", "A", "/", "..", "%", "%41", " ", "é", "\x00", ".age")
		file := strings.TrimPrefix(string(Named("kind", name)), "kind/")
		if back, err := url.PathUnescape(file); err != nil || back != name || strings.ContainsAny(file, "/\x00") {
			t.Fatalf("%q is stored as %q", name, file)
		}
		folded := strings.ToLower(file)
		if owner, taken := owners[folded]; taken && owner != name {
			t.Fatalf("%q and %q share a file where case does not count", owner, name)
		}
		owners[folded] = name
	}
}
