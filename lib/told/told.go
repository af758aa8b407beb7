// Package told words a command's result for the model, and reads those words again for programs that show a stored session.
package told

import (
	"fmt"
	"strings"

	"kumi/lib/wire"
	"kumi/prompts"
)

const exitLine = "[exit status %d]"

// Words returns what the model is told of a result.
func Words(result *wire.ShellResult) string {
	var lines []string
	for _, note := range result.Notes {
		lines = append(lines, "["+note+"]")
	}
	if output := strings.TrimSuffix(result.Output, "\n"); output != "" {
		lines = append(lines, output)
	}
	if result.Status != nil {
		return strings.Join(append(lines, fmt.Sprintf(exitLine, *result.Status)), "\n")
	}
	return strings.Join(append(lines, prompts.Notice(result.State)), "\n")
}

// WithoutEdit returns the words after those which say that the user had ran run in place of the call.
func WithoutEdit(words, ran string) string {
	return strings.TrimPrefix(words, fmt.Sprintf(prompts.Notice("edited"), ran)+"\n")
}

// Result is what can be read from those words. With no State the shell did nothing, and Output says why.
type Result struct {
	wire.ShellResult
	// Notices is the news that the agent added.
	Notices string
}

// Read takes the last line that gives a state, since output may look like one, and notices may follow.
func Read(words string) (result Result) {
	result.Output = words
	running, waiting := prompts.Notice(wire.Running), prompts.Notice(wire.Waiting)
	for end := len(words); end > 0; {
		start := strings.LastIndexByte(words[:end], '\n') + 1
		var status int
		switch line := words[start:end]; {
		case line == running:
			result.State = wire.Running
		case line == waiting:
			result.State = wire.Waiting
		case strings.HasPrefix(line, "[exit "):
			if _, err := fmt.Sscanf(line, exitLine, &status); err == nil {
				result.State, result.Status = wire.Exited, &status
			}
		}
		if result.State != "" {
			result.Output, result.Notices = words[:start], strings.TrimPrefix(words[end:], "\n")
			break
		}
		end = start - 1
	}
	return result
}
