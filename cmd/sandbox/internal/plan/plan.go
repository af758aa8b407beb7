// Package plan decides what a confined command sees: its files and its environment.
//
// Nothing is visible unless a rule shows it, and the deepest rule above a path
// holds. Whatever lies in a writable folder may have been put there by an
// earlier command, so what is read from one may tighten the plan, and never widen it.
package plan

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/dirs"
)

// Access is what a command finds at a path.
type Access int

// The kinds of access. Of two rules for one path, the later kind holds.
const (
	Absent Access = iota
	Write
	Read
	// Amended is a read-only copy of a file of settings, with changes.
	Amended
	// Hidden is a read-only stand-in for a file.
	Hidden
	// Private is an empty folder, whose content is gone at the end.
	Private
	// Sealed is an empty, read-only folder.
	Sealed
)

// Visible reports whether the user's own files show.
func (a Access) Visible() bool { return a == Write || a == Read }

// Rule holds for a path that has no symlinks, and for all below it.
type Rule struct {
	Path   string
	Access Access
	Why    string
	// Content makes what stands in for the file.
	Content func() []byte
	// Seen is the file as it was when the rule was made.
	Seen fs.FileInfo

	// named is set for the user's own choices, which no default overrides.
	named bool
	// overrides is set where a default would have said otherwise.
	overrides bool
}

// Plan is one sandbox. Close must follow.
type Plan struct {
	Options
	// Links are the symlinks on the way to what is visible, and Files are made for the command. Neither is the user's.
	Links map[string]string
	Files map[string][]byte
	// Fixed are the paths that no rule can hold: each must stay a link to its value, or with none, stay missing.
	Fixed map[string]string
	Env   []string
	// Withheld names the variables that look like secrets.
	Withheld []string
	// Modules is the user's own cache of Go's downloads, or "".
	Modules string

	rules map[string]Rule
	home  string
	cache string
	// untrusted are the folders that a confined command may have written to.
	untrusted []string
	// kept caches the places of credentials.
	kept []string
	held []*os.File
	seen map[string]entry
	git  gitSettings
	// roots are the opened folders, and found is what they held at the start.
	roots   []string
	found   findings
	folders *folders
	// guarded are the git folders that rules protect, and treeHooks the relative values of core.hooksPath.
	guarded   map[string]bool
	treeHooks []string
}

// Rules returns the rules, each after those above it.
func (p *Plan) Rules() []Rule {
	return slices.SortedFunc(maps.Values(p.rules), func(a, b Rule) int { return strings.Compare(a.Path, b.Path) })
}

// At returns the rule that holds for a path.
func (p *Plan) At(path string) Rule {
	for above := range dirs.Upwards(path) {
		if rule, ok := p.rules[above]; ok {
			return rule
		}
	}
	return Rule{}
}

// Around returns the rule that would hold for a path if it had none of its own.
func (p *Plan) Around(path string) Rule {
	if path == "/" {
		return Rule{}
	}
	return p.At(filepath.Dir(path))
}

func (p *Plan) visible(path string) bool  { return p.At(path).Access.Visible() }
func (p *Plan) writable(path string) bool { return p.At(path).Access == Write }

func (p *Plan) add(rule Rule) {
	old, exists := p.rules[rule.Path]
	switch {
	case old.named && (!rule.named || old.Access == Write):
		old.overrides = old.overrides || !rule.named
		p.rules[rule.Path] = old
	case !exists || rule.named || rule.Access >= old.Access:
		rule.Seen = p.lstat(rule.Path).info
		p.rules[rule.Path] = rule
	}
}

// Pins returns, by the writable folder that holds them, the folders that must
// not be renamed: another could then take the place of what is protected in them.
func (p *Plan) Pins() map[string][]string {
	pins, known := map[string][]string{}, map[string]bool{}
	for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(p.rules)), maps.Keys(p.Fixed)) {
		around := p.Around(path)
		for folder := filepath.Dir(path); around.Access == Write && folder != around.Path && !known[folder]; folder = filepath.Dir(folder) {
			known[folder], pins[around.Path] = true, append(pins[around.Path], folder)
		}
	}
	for _, folders := range pins {
		slices.Sort(folders)
	}
	return pins
}

// within reports whether path is folder, or lies below it.
func within(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}
