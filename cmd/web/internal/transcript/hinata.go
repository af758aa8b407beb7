package transcript

import (
	"strings"

	"kumi/lib/fence"
)

// hinata's agent has its commands in the answer's text, and their results in a message of the user's.
const hinataStart, hinataEnd, hinataResults = "\n<hnt-shell>", "</hnt-shell>", "<hnt-shell-results>"

// withHinataCommands makes the command at an answer's end a block of code, as Markdown would take its marks away.
func withHinataCommands(answer string) string {
	rest, ends := strings.CutSuffix(strings.TrimRight(answer, "\n"), hinataEnd)
	if !ends {
		return answer
	}
	words, command, found := strings.Cut("\n"+rest, hinataStart)
	if !found {
		return answer
	}
	return strings.TrimPrefix(words, "\n") + "\n\n" + strings.Replace(fence.Around(strings.Trim(command, "\n")), "\n", "sh\n", 1)
}
