package plan

import (
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

func TestStripped(t *testing.T) {
	for given, want := range map[string]string{
		"a=1\r\n//host/:_authToken=abc\r\n_auth = abc\r\n_password=abc\r\nb=2": "a=1\r\nb=2",
		"\ufefftoken = \"abc\"\n[a]\n":                                         "[a]\n",
		"[http]\n\textraheader = Basic abc\n\tproxy = http://p\n\tx = 1\n":     "[http]\n\tx = 1\n",
		"extra-index-url =\n  https://me:abc@a/x\n  https://abc@b/y\n":         "extra-index-url =\n  https://a/x\n  https://b/y\n",
		"a=1\r//host/:_authToken=abc\rb=2":                                     "a=1\nb=2",
		"t\x00o\x00k\x00":                                                      "",
		"password =\n  abc\nnext = 1\n":                                        "next = 1\n",
		"[url \"https://me:abc@a/\"]\n\tinsteadOf = https://a/\n":              "[url \"https://a/\"]\n\tinsteadOf = https://a/\n",
		"url = ssh://git@a/x\nregistry=http://a:1/@scope/\n[remote \"key\"]\n": "url = ssh://git@a/x\nregistry=http://a:1/@scope/\n[remote \"key\"]\n",
		"[branch \"fix-token\"]\n\tmerge = refs/heads/fix-token\n":             "[branch \"fix-token\"]\n\tmerge = refs/heads/fix-token\n",
	} {
		if got := string(stripped([]byte(given))); got != want {
			t.Errorf("%q became %q", given, got)
		}
	}
}

func TestStrippedKeepsNoPassword(t *testing.T) {
	random := scripttest.NewRandom()
	for range 2000 {
		text := random.Text(6, "\n", "\r\n", "[a]\n", "b = c\n", "  d\n", "# e\n", "url = https://me:hunter2@a/b\n", "\t_authToken=hunter2\n", "x = \"http://u:hunter2#/@h\"\n")
		if once := stripped([]byte(text)); strings.Contains(string(once), "hunter2") || string(stripped(once)) != string(once) {
			t.Fatalf("%q became %q", text, once)
		}
	}
}
