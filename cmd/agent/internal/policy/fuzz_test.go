package policy

import "testing"

// A line with a denied command before it is never let through. Nothing is run.
func FuzzJudge(f *testing.F) {
	f.Add(`cat "a b" | grep -n x && sed -n '1,2p' $(ls) 2>&1`)
	f.Add("for f in *.go; do awk '{print $1}' \"$f\"; done <<'E'\nx\nE\n")
	f.Add("git -C src log --oneline -- . ; find . -name '*.go' -exec wc {} +")
	s := newScratch(f, true)
	rules := Rules{Deny: []string{"touch *"}}
	f.Fuzz(func(t *testing.T, command string) {
		s.judge(command, true)
		if line := "touch x; " + command; rules.Forbids(line) == "" || s.judge(line, false).Way == Direct {
			t.Error("touch would run")
		}
	})
}
