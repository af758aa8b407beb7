package shell

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/wire"
)

// Legacy is what a shell leaves for another to take over. It holds no secret.
type Legacy struct {
	wire.Surroundings
	// Confined is set if the model made it with nobody's approval.
	Confined bool `json:"confined,omitzero"`
	// Busy is set if a command or job was running.
	Busy bool `json:"busy,omitzero"`
}

// Legacy returns the shell's as of its last command.
func (s *Shell) Legacy() Legacy {
	_ = s.awaitState(context.Background()) // the last that was read is the best there is
	exports := maps.Clone(s.state.Exports)
	maps.DeleteFunc(exports, func(name, value string) bool {
		return name == "KUMI_AGENT" || name == "KUMI_JOBS" || s.Secrets.IsSecret(name, value)
	})
	return Legacy{Surroundings: wire.Surroundings{Dir: s.state.Dir, Exports: exports, Unset: s.state.Unset}, Confined: s.Sandbox != nil}
}

// Disarm removes, and names, each export that could make a command which the user approves run something else.
// Programs are too many to list their variables, so only a plain word under a plain name stays.
func (l *Legacy) Disarm() (removed []string) {
	for name, value := range l.Exports {
		upper := strings.ToUpper(name)
		_, missing := os.Lstat(filepath.Join(l.Dir, value))
		if strings.ContainsAny(value, "/ \t\n$`;:=") || strings.HasPrefix(value, "-") || value != "" && missing == nil ||
			slices.ContainsFunc([]string{"PATH", "HOME", "PROXY", "GIT_", "SSH_", "XDG_", "KUMI_", "CONFIG"}, func(part string) bool { return strings.Contains(upper, part) }) {
			delete(l.Exports, name)
			removed = append(removed, name)
		}
	}
	if i := slices.Index(l.Unset, "PATH"); i >= 0 { // bash would look for programs in the directory
		l.Unset, removed = slices.Delete(slices.Clone(l.Unset), i, i+1), append(removed, "PATH")
	}
	slices.Sort(removed)
	return removed
}
