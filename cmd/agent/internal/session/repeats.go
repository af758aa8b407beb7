package session

import (
	"errors"
	"fmt"
	"strings"

	"kumi/prompts"
)

// nudgeAt is how often in a row one command fails before the model is told to try something else.
const nudgeAt = 3

var errRepeating = errors.New("the same command has failed")

// repeats counts the failures of one command in a row.
type repeats struct {
	command string
	count   int
	// nudged is the step whose results had the nudge.
	nudged int
}

// note returns a nudge for the model, or if that has not helped, an error.
func (r *repeats) note(command string, failed bool, step int) (string, error) {
	if command = strings.TrimSpace(command); !failed || command != r.command {
		*r = repeats{command: command}
	}
	if failed {
		r.count++
	}
	switch {
	case r.count == nudgeAt:
		r.nudged = step
		return prompts.Notice("repeating"), nil
	case r.count > nudgeAt && step > r.nudged:
		return "", fmt.Errorf("stopped, as %w %d times running: %.80q", errRepeating, r.count, command)
	}
	return "", nil
}
