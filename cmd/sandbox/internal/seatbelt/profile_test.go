package seatbelt

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kumi/cmd/sandbox/internal/plan"
	"kumi/lib/confine"
)

func TestProfile(t *testing.T) {
	top, _ := filepath.EvalSymlinks(t.TempDir())
	workspace := top + `/a "b\`
	for _, folder := range []string{workspace + "/.git/hooks", top + "/home", top + "/scratch"} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(workspace+"/.env", []byte("API_KEY=hunter2hunter2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Chdir(workspace)
	t.Setenv("HOME", top+"/home")
	t.Setenv("XDG_CACHE_HOME", "")
	p, err := plan.Make(plan.Options{Openings: confine.Openings{Ports: []int{5432}}, Scratch: top + "/scratch", Proxy: "127.0.0.1:7000"})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	profile := strings.NewReplacer(top+`/a \"b\\`, "W", top, "").Replace(Profile(p, 7000))
	rest := profile
	for _, inOrder := range []string{
		"(deny default)", `(allow file-read* file-write* (subpath "W"))`, `(deny file-read* file-write* (subpath "W/.env"))`,
		`(deny file-write* (subpath "W/.git/config"))`, `(deny file-write* (subpath "W/.git/hooks"))`, `(deny file-write* (subpath "W/.kumi"))`,
		`(deny file-read* file-write* (subpath "/home"))`, `(allow file-read* file-write* (subpath "/home/.cache/kumi/sandbox/`,
		`(allow file-read* file-write* (subpath "/scratch"))`, `(deny file-write-unlink (literal "W/.git"))`, `(deny file-write* (subpath "W/.git/commondir"))`,
		`(allow network-outbound (remote ip "localhost:7000"))`, `(allow network-outbound (remote ip "localhost:5432"))`,
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, inOrder); !found {
			t.Fatalf("%s is missing, or out of order, in\n%s", inOrder, profile)
		}
	}
	if strings.Count(profile, "(") != strings.Count(profile, ")") || strings.Contains(profile, "(remote ip)") {
		t.Error(profile)
	}
	if env := strings.Join(p.Env, "\n"); !strings.Contains(env, "\nHOME="+top+"/scratch\n") || p.Files[top+"/scratch/.gitconfig"] == nil {
		t.Errorf("the home folder has not moved: %v", p.Files)
	}
	if p.Net = true; !strings.Contains(Profile(p, 7000), "(allow network-outbound (remote ip) ") {
		t.Error("--net opens nothing")
	}
}
