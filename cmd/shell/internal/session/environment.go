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

// environment is this process's own, with nothing left that would wait for a person.
func environment(editor string) []string {
	settings := []string{"TERM=dumb"}
	for _, name := range []string{"PAGER", "GIT_PAGER", "MANPAGER", "GH_PAGER", "AWS_PAGER", "PSQL_PAGER", "SYSTEMD_PAGER", "BAT_PAGER"} {
		settings = append(settings, name+"=cat")
	}
	for _, name := range []string{"EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR"} {
		settings = append(settings, name+"="+editor)
	}
	// With these, git merge takes its own message and less does not complain of the terminal.
	settings = append(settings, "GIT_MERGE_AUTOEDIT=no", "LESS=-dFX")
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
