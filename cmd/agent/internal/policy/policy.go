// Package policy judges a command by its text.
//
// Its two halves fail in opposite ways. Judge knows a short list of harmless
// things, and asks about all else, so a gap in it costs a question. Forbids must
// let unknown programs run, so it refuses whatever might turn out to be denied.
package policy

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"kumi/lib/term"
)

// Rules are what the user has allowed and denied.
type Rules struct {
	Allow, Deny []string
	// Roots are the workspace and the folders added to it, with no symlinks.
	Roots []string
	// Utilities names those that are enabled; their links are in the folder Links.
	Utilities []string
	Links     string
	// OnlyUtilities forbids every other program.
	OnlyUtilities bool
	// CanConfine reports whether there is a sandbox. Its first call starts one.
	CanConfine func() bool
}

// Shell is the state of the shell that would run a command.
type Shell struct {
	Dir string
	// Env holds all its exports.
	Env map[string]string
	// Shadowed names its functions and aliases.
	Shadowed []string
}

// Way is how a command may run in ask mode.
type Way int

// The ways.
const (
	// AfterYes is for what cannot be judged, or is not known to be harmless.
	AfterYes Way = iota
	// Confined is at once, in a sandbox that can only read.
	Confined
	// Direct is at once, in the shell itself.
	Direct
)

// Verdict is what ask mode does with a command.
type Verdict struct {
	Way Way
	// Why says what needs a yes, as a clause: "touch is not known to only read".
	Why string
	// A confined command is Before, which only changes the directory and must do so
	// in the lasting shell, and then Rest: Before ends in && or a semicolon, or is empty.
	Before, Rest string
	// Patterns are what an answer of always would add to Allow, so that the command is not asked about again.
	Patterns []string
	// Programs names each that the command plainly runs, other than for its help.
	Programs []string
	// Edits are its calls of apply whose input is in the text.
	Edits []Edit
}

// Edit is one call of apply.
type Edit struct {
	Dir   string
	Args  []string
	Input string
}

// Check refuses a pattern that cannot be read.
func (r *Rules) Check() error {
	for _, text := range slices.Concat(r.Allow, r.Deny) {
		if _, err := parsePattern(text); err != nil {
			return fmt.Errorf("the pattern %q %w; write the words of one command, such as \"go test *\"", text, err)
		}
	}
	return nil
}

// Forbids returns, as a clause, why a command may not run in any mode, or "".
func (r *Rules) Forbids(command string) string {
	if r.OnlyUtilities {
		if why := r.beyondUtilities(command, 0); why != "" {
			return why + ", and features.shell = false allows only " + strings.Join(r.Utilities, ", ")
		}
	}
	if len(r.Deny) == 0 {
		return ""
	}
	found := survey(command)
	if why := r.denies(found.commands); why != "" || found.doubt == "" {
		return why
	}
	return found.doubt + ", so it cannot be checked against agent.deny"
}

// ForbidsInput is Forbids for keys that are typed into a running command, which need not be shell syntax.
func (r *Rules) ForbidsInput(keys string) string {
	if len(r.Deny) == 0 {
		return ""
	}
	return r.denies(surveyKeys(keys))
}

// Judge says how a command that is not forbidden may run in ask mode.
func (r *Rules) Judge(command string, shell Shell) Verdict {
	file, err := parse(command)
	if err != nil {
		return Verdict{Why: err.Error()}
	}
	j := r.judge(command, file, shell, r.Allow)
	verdict := Verdict{Programs: programsOf(command, file), Edits: j.edits}
	isBest := j.notDirect == "" && !j.wantsSandbox
	switch {
	case !isBest && j.notConfined == "" && r.CanConfine != nil && r.CanConfine():
		verdict.Way, verdict.Before, verdict.Rest = Confined, j.before, j.rest
	case j.notDirect == "":
		verdict.Way = Direct
	default:
		verdict.Why = j.why()
		if len(j.offers) > 0 && r.judge(command, file, shell, slices.Concat(r.Allow, j.offers)).notDirect == "" {
			verdict.Patterns = j.offers
		}
	}
	return verdict
}

// JudgeOutside says whether a command that is not forbidden may run as outside ARGV in dir: Direct, or AfterYes.
func (r *Rules) JudgeOutside(argv []string, dir string) Verdict {
	command := literals(append([]string{"outside"}, argv...))
	verdict := Verdict{Why: r.unfitForOutside(dir)}
	if verdict.Why != "" {
		return verdict
	}
	if allows(patternsOf(r.Allow), command, 0, dir, "") {
		verdict.Way = Direct
		return verdict
	}
	verdict.Why = "it would run outside the sandbox"
	if offered := offer(command, 0); offered != "" {
		verdict.Patterns = []string{offered}
	}
	return verdict
}

// Spell returns argv as a command, quoted only where it must be.
func Spell(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		if words[i] = quote(word); i == 0 && (syntax.IsKeyword(word) || strings.ContainsAny(word, "=%")) {
			words[i] = term.ShellWord(word)
		}
	}
	return strings.Join(words, " ")
}

func quote(word string) string {
	if word == "" || !only(word, alphanumerics+"_-+=%@:,./") {
		return term.ShellWord(word)
	}
	return word
}

const (
	digits        = "0123456789"
	lowercase     = "abcdefghijklmnopqrstuvwxyz"
	alphanumerics = digits + lowercase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// only reports whether text has no character but those of set.
func only(text, set string) bool { return strings.Trim(text, set) == "" }

func isNumber(text string) bool { return text != "" && only(text, digits) }

// among reports whether word is in a list with spaces between its items.
// The tables here are such lists, which cost nothing at start-up.
func among(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}
