package session

import (
	"os"
	"slices"
	"strings"
)

// refusingEditor is a command that fails. Programs add a file name, and some
// split it at spaces with no regard for quotes, so it is a script's path.
const refusingEditor = `#!/bin/sh
echo "there is no editor in this shell; give the text in an option (as in git commit -m TEXT), or write the file with a command" >&2
exit 1
`

const editorFile = "no-editor"

// unattended returns the variables that keep a program from waiting for a person.
func unattended(editor string) []string {
	settings := []string{"TERM=dumb"}
	for _, name := range []string{"PAGER", "GIT_PAGER", "MANPAGER", "GH_PAGER", "AWS_PAGER", "PSQL_PAGER", "SYSTEMD_PAGER", "BAT_PAGER"} {
		settings = append(settings, name+"=cat")
	}
	for _, name := range []string{"EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR"} {
		settings = append(settings, name+"="+editor)
	}
	// With these, git merge takes its own message and less does not complain of the terminal.
	return append(settings, "GIT_MERGE_AUTOEDIT=no", "LESS=-dFX")
}

// environment is this process's own, with nothing left that would wait for a person.
func environment(editor string) []string {
	settings := unattended(editor)
	// These describe the caller's terminal, or would change what bash does between commands.
	dropped := []string{"COLUMNS", "LINES", "COLORTERM", "GPG_TTY", "HISTFILE", "PROMPT_COMMAND", "PS1", "TMOUT", "SHELLOPTS"}
	for _, setting := range settings {
		dropped = append(dropped, nameOf(setting))
	}
	return append(slices.DeleteFunc(os.Environ(), func(entry string) bool { return slices.Contains(dropped, nameOf(entry)) }), settings...)
}

func nameOf(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}

// isOwn reports whether bash or this program sets a variable, whatever it inherits.
func isOwn(name string) bool {
	return slices.ContainsFunc(unattended(""), func(setting string) bool { return nameOf(setting) == name }) ||
		slices.Contains(strings.Fields(setByBash), name)
}

const setByBash = `PWD OLDPWD SHLVL _ BASH BASHOPTS BASHPID BASH_VERSION BASH_VERSINFO BASH_COMMAND BASH_SUBSHELL BASH_ARGV0
	BASH_SILENCE_DEPRECATION_WARNING SHELLOPTS MAILCHECK OPTIND OPTERR RANDOM SRANDOM SECONDS LINENO HISTCMD EPOCHSECONDS
	EPOCHREALTIME UID EUID PPID GROUPS FUNCNAME DIRSTACK PIPESTATUS IFS LINES COLUMNS`

// The variables by which bash or the loader runs code or changes files, or that alter how bash reads our lines.
// An integer variable is among setByBash: its value is evaluated, and a subscript there may hold a command.
const (
	activeNames = `PROMPT_COMMAND PS0 PS1 PS2 PS3 PS4 ENV MAIL MAILPATH TMOUT FUNCNEST POSIXLY_CORRECT POSIX_PEDANTIC
		HISTFILE HISTFILESIZE histchars auto_resume GCONV_PATH LOCPATH NLSPATH GLIBC_TUNABLES TEXTDOMAIN TEXTDOMAINDIR`
	activePrefixes = `BASH_ LD_ DYLD_ COMP_`
)

func isActive(name string) bool {
	return slices.Contains(strings.Fields(activeNames), name) ||
		slices.ContainsFunc(strings.Fields(activePrefixes), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func isIdentifier(name string) bool {
	const digits = "0123456789"
	return name != "" && !strings.Contains(digits, name[:1]) &&
		strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"+digits) == ""
}
