package policy

import (
	"slices"
	"strings"
	"testing"

	"kumi/lib/scripttest"
)

// Whatever is made of these pieces stays in the scratch folder.
var (
	starts = []string{
		"echo ", "cat ", "ls ", "sed -n ", "sed ", "sort ", "uniq ", "grep ", "awk ", "printf ", "head ", "test ", "cd src; cat ", "f=", "cat <<E\n", "cat <<'E'\n",
		"echo \"", "echo '", "echo $(echo ", "echo \"$(cat <<'E'\n", "echo ${f:-", "for f in ", "echo \"${f:-", "echo `",
	}
	pieces = []string{
		" ", " ", " ", "\n", "\r", "\t", ";", "&&", "||", "|", "'", "\"", "\\", "\\\n", "#", "$", "`", "(", ")", "{", "}", ",", "[", "]", "*", "?", "<", ">", "=", "-", "--",
		"E", "\nE\n", "$f", "$'", "$(", ")\"", "; do ", "; done", "; cat ", "; touch x", "\ntouch x\n", "$(touch x)", "`touch x`", " notes.txt", " x", ".env", ".e", "nv",
		"out-", "link", " -o", " -i", " -e", " -v", "p", "w x", "s/o/a/", "print", "1", "%s", " 2>&1", "cd src", "f=", "$IFS", "'a[$(touch x)]'", "<(", "\\`",
	}
)

func TestWhatRunsUnaskedIsHarmless(t *testing.T) {
	s := newScratch(t, true)
	random, before, seen := scripttest.NewRandom(), s.state(), map[string]bool{}
	for len(seen) < 600 {
		command := starts[random.IntN(len(starts))] + random.Text(9, pieces...)
		with := s.judge(command, true)
		if with.Way == AfterYes || seen[command] {
			continue
		}
		seen[command] = true
		if output := s.bash(command); s.judge(command, false).Way == Direct && strings.Contains(output, canary) {
			t.Errorf("%q printed a secret", command)
		}
		if s.state() != before {
			t.Fatalf("%q changed the project", command)
		}
	}
}

func TestWhatIsDeniedDoesNotRun(t *testing.T) {
	s := newScratch(t, false)
	rules, random := Rules{Deny: []string{"touch *"}}, scripttest.NewRandom()
	for ran := 0; ran < 300; {
		command := starts[random.IntN(len(starts))] + random.Text(9, pieces...)
		if !strings.Contains(command, "touch") || rules.Forbids(command) != "" {
			continue
		}
		ran++
		if s.bash(`touch() { : >"$HOME/touched"; }` + "\n" + command); exists(s.top + "/outside/touched") {
			t.Fatalf("%q ran touch", command)
		}
	}
}

func TestSpelledWordsComeBack(t *testing.T) {
	s, random := newScratch(t, false), scripttest.NewRandom()
	for range 300 {
		argv := []string{"printf", `%s\0`}
		for range 4 {
			argv = append(argv, random.Text(4, append(pieces, "~", "é", "!")...))
		}
		command := Spell(argv)
		if got := strings.Split(s.bash(command), "\x00"); !slices.Equal(got[:len(got)-1], argv[2:]) {
			t.Fatalf("bash reads %q as %q", command, got)
		}
		if (&Rules{Deny: []string{command}}).Forbids(command) == "" || !allows(patternsOf([]string{command}), literals(argv), 0, "", "") {
			t.Fatalf("%q does not match itself", command)
		}
	}
}

func TestAnyTextGetsAVerdict(t *testing.T) {
	s, random := newScratch(t, true), scripttest.NewRandom()
	s.rules.Allow, s.rules.Deny = []string{"go test *", "git *"}, []string{"git push -f *", "* x"}
	words := slices.Concat(pieces, starts, strings.SplitAfter("git -C -c find -exec {} + xargs -I env -S job start outside timeout bash export read "+
		"while if then fi [[ ]] ! -f '' jq --arg rg apply trap alias sudo shell command break . ~ \xff ", " "))
	for range 10_000 {
		command := random.Text(8, words...)
		verdict := s.judge(command, true)
		if (verdict.Way == AfterYes) != (verdict.Why != "") || verdict.Way == Confined && !strings.HasSuffix(command, verdict.Rest) {
			t.Fatalf("%q: %+v", command, verdict)
		}
		s.rules.Forbids(command)
		s.rules.ForbidsInput(command)
		(&Rules{OnlyUtilities: true, Utilities: s.rules.Utilities}).Forbids(command)
	}
}

func TestHugeCommandsAreRefused(t *testing.T) {
	s := newScratch(t, false)
	s.rules.Deny = []string{"git push *"}
	for _, command := range []string{
		strings.Repeat("ls;", 1<<18), strings.Repeat("a", maxCommand+1), strings.Repeat("eval ", 2000) + "ls", strings.Repeat("echo $(", 100_000),
	} {
		if s.judge(command, true).Way != AfterYes || s.rules.Forbids(command) == "" {
			t.Errorf("%.20q… passes", command)
		}
	}
	nested := strings.Repeat("for f in {a,b,c,d}{a,b,c,d}; do ", 12) + "ls" + strings.Repeat("; done", 12)
	for _, command := range []string{nested, "ls " + strings.Repeat("*/../", 12) + "*"} {
		if verdict := s.judge(command, true); verdict.Way != AfterYes {
			t.Errorf("%.20q…: %+v", command, verdict)
		}
	}
}
