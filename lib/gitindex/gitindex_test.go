package gitindex

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

func TestIndexAsGitWritesIt(t *testing.T) {
	want := map[string]int{"a": 1, "dir/" + strings.Repeat("long", 50): 2, "dir/later": 0, "z": 3}
	for format, hashSize := range map[string]int{"sha1": 20, "sha256": 32} {
		for _, version := range []string{"3", "4"} {
			top := t.TempDir()
			for name, size := range want {
				_ = os.MkdirAll(filepath.Join(top, "dir"), 0o700)
				_ = os.WriteFile(filepath.Join(top, name), make([]byte, size), 0o600)
			}
			git := exec.Command("sh", "-ec", "git init -q --object-format=$0; git add a z dir/long*; git add -N dir/later; git update-index --index-version $1", format, version)
			git.Dir, git.Env = top, []string{"PATH=" + os.Getenv("PATH")}
			if said, err := git.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, said)
			}
			index, _ := os.ReadFile(filepath.Join(top, ".git/index"))
			got := map[string]int{}
			if rest, ok := Each(index, hashSize, func(entry Entry) { got[string(entry.Name)] = entry.Size() }); !ok || len(rest) < hashSize || !maps.Equal(got, want) {
				t.Errorf("%s, version %s: %v", format, version, got)
			}
			// A command can write the index, and no content may make the next sandbox fail.
			for random, round := scripttest.NewRandom(), 0; round < 3000; round++ {
				broken := append([]byte{}, index[:1+random.IntN(len(index))]...)
				for range 8 {
					broken[random.IntN(len(broken))] = byte(random.IntN(256))
				}
				Each(broken, hashSize, func(Entry) {})
			}
		}
	}
}
