package confine

import (
	"strings"
	"testing"
)

func TestAllows(t *testing.T) {
	for _, c := range []struct {
		pattern, host string
		port          int
		want          bool
	}{
		{"Example.COM.", "EXAMPLE.com", 8080, true},
		{"example.com", "a.example.com", 443, false},
		{"*.example.com", "a.b.example.com.", 443, true},
		{"*.example.com", "example.com", 443, false},
		{"*.example.com", "badexample.com", 443, false},
		{"*.example.com", "evil.test/.example.com", 443, false},
		{"example.com:8080", "example.com", 8080, true},
		{"example.com:8080", "example.com", 443, false},
		{"[::1]:80", "0:0::1", 80, true},
		{"::1", "[::1]", 81, true},
		{"127.0.0.1", "::ffff:127.0.0.1", 80, true},
		{"127.0.0.1", "127.1", 80, false},
		{"k.example", "\u212a.example", 80, false},
		{Registries, "PyPI.org", 443, true},
		{Registries, "pypi.org", 22, false},
		{Registries, Registries, 80, false},
		{"", "", 80, false},
	} {
		if got := Allows([]string{c.pattern}, c.host, c.port); got != c.want {
			t.Errorf("%q for %s port %d: %v", c.pattern, c.host, c.port, got)
		}
	}
}

func TestCheckHost(t *testing.T) {
	for _, wrong := range []string{
		"", "*", "*.", "a.*.b", "http://a", "a/b", "me@a", "a b", "a,b", "a:", "a:0", "a:+1", "a:65536", "a..b", "2130706433", "0x7f.1", "*.1.2.3.4",
		"fe80::1%eth0", "bücher.example", strings.Repeat("a", 64),
	} {
		if CheckHost(wrong) == nil {
			t.Errorf("%q was taken", wrong)
		}
	}
}
