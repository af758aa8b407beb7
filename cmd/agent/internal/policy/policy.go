// Package policy judges a command by its text.
package policy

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
	// Programs names each that the command plainly runs.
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
func (r *Rules) Check() error { return nil }

// Forbids returns, as a clause, why a command may not run in any mode, or "".
func (r *Rules) Forbids(command string) string { return "" }

// ForbidsInput is Forbids for keys that are typed into a running command, which need not be shell syntax.
func (r *Rules) ForbidsInput(keys string) string { return "" }

// Judge says how a command that is not forbidden may run in ask mode.
func (r *Rules) Judge(command string, shell Shell) Verdict {
	return Verdict{Why: "it cannot be judged"}
}

// JudgeOutside says whether a command that is not forbidden may run as outside ARGV in dir: Direct, or AfterYes.
func (r *Rules) JudgeOutside(argv []string, dir string) Verdict { return Verdict{} }

// Spell returns argv as a command, quoted only where it must be.
func Spell(argv []string) string { return "" }
