package source

import (
	"path/filepath"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

func TestAddresses(t *testing.T) {
	const hub = "https://github.com/o/r.git"
	for text, want := range map[string]Address{
		"o/r":                                   {Location: hub, Path: "."},
		"o/r.git/a/b/@x":                        {Location: hub, Path: "a/b", Skill: "x"},
		"o/r/a/SKILL.md":                        {Location: hub, Path: "a"},
		"https://www.github.com/o/r?tab=x#y":    {Location: hub, Path: "."},
		"https://github.com/o/r/tree/v1/a%20b/": {Location: hub, Path: "v1/a b", RefInPath: true},
		"https://raw.githubusercontent.com/o/r/refs/heads/main/a/SKILL.md": {Location: hub, Path: "main/a", RefInPath: true},
		"https://git.example.com/group/sub/r/-/tree/main/a":                {Location: "https://git.example.com/group/sub/r.git", Path: "main/a", RefInPath: true},
		"gitlab.com/group/sub/r":                                           {Location: "https://gitlab.com/group/sub/r.git", Path: "."},
		"https://git.example.com/org/project/_git/r":                       {Location: "https://git.example.com/org/project/_git/r", Path: "."},
		"ssh://git@example.com:2222/r":                                     {Location: "ssh://git@example.com:2222/r", Path: "."},
		"work:team/r.git":                                                  {Location: "work:team/r.git", Path: "."},
	} {
		if got, err := Parse(text); err != nil || got != want {
			t.Errorf("%s gives %+v, %v", text, got, err)
		}
	}
}

func TestNoAddressIsAnOptionOrACommand(t *testing.T) {
	random, accepted := scripttest.NewRandom(), 0
	for range 4000 {
		text := random.Text(1, "https://", "ssh://", "ext::", "-", "git@", "o/r/", "fd::") + random.Text(7, "o", "r", "/", "/", "..", ":", "::", "@", "-", "/tree/", "/-/", " ", "\n", "%2e%2e")
		address, err := Parse(text)
		if err != nil || address.IsFolder() {
			continue
		}
		accepted++
		transport, _, _ := strings.Cut(address.Location, ":")
		if strings.HasPrefix(address.Location, "-") || strings.HasPrefix(address.Location, transport+"::") || strings.Contains(address.Location, "\n") || !filepath.IsLocal(address.Path) {
			t.Fatalf("%q gives %+v", text, address)
		}
	}
	if accepted < 200 {
		t.Fatalf("only %d were accepted", accepted)
	}
}
