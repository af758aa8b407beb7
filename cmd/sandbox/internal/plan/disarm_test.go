package plan

import (
	"os/exec"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

func noTree(string) bool { return false }

func TestHarmlessSettingsStayAsTheyAre(t *testing.T) {
	const settings = "# mine\r\n[core]\r\n\tBare = false\r\n\tfilemode\n\n[remote \"a b\"]\n\turl = git@a:b.git\n\tfetch = +refs/heads/*:refs/remotes/a/*"
	if got := harmlessPart(settings, noTree); got != settings {
		t.Errorf("%q", got)
	}
}

func TestGitFindsNothingElseInTheHarmlessPart(t *testing.T) {
	random := scripttest.NewRandom()
	for range 150 {
		text := "[core]\n" + random.Text(8, "\n", "\r", "\\\n", "\x00", "# ", "\"", "[core]", "[core]\n", "[user]\n", "[alias]\n", "[include]\n", "[core.x]\n", "[filter \"url\"]\n",
			"bare = x\n", "name = x", "fsmonitor = x\n", "path = x\n", "worktree = x\n", "url = x\n")
		kept := harmlessPart(text, noTree)
		git := exec.Command("git", "config", "--file", "-", "--list", "--name-only")
		git.Stdin, git.Dir = strings.NewReader(kept), "/"
		names, _ := git.Output() // git runs nothing from settings that it cannot read
		for name := range strings.FieldsSeq(string(names)) {
			if name != "core.bare" && name != "user.name" {
				t.Fatalf("%q became %q, which sets %s", text, kept, name)
			}
		}
	}
}
