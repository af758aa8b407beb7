package session

import (
	"strings"

	"kumi/lib/editor"
	"kumi/lib/wire"
)

// userTimeout, in seconds, leaves it to Esc to end a command of the user's.
const userTimeout = 7 * 24 * 3600

// isShell tells !COMMAND from a message, which may start with an image in Markdown.
func isShell(line string) bool {
	first, _, _ := strings.Cut(line, "\n")
	return strings.HasPrefix(first, "!") && (!strings.HasPrefix(first, "![") || !strings.Contains(first, "]("))
}

func (s *session) runForUser(what wire.ShellRequest) {
	what.Timeout = userTimeout
	work(s, "Running", "run", what, func(result wire.ShellResult) {
		switch waits := result.State == wire.Waiting; {
		case what.Input == "": // what has been typed meanwhile is for the model
			s.typesToCommand = waits && len(s.queue) == 0 && s.field.Empty()
		case !waits && s.typesToCommand:
			s.typesToCommand = false
			s.withdrawAll()
		}
	})
}

// typeToCommand keeps the line out of the history, since it may be a password.
func (s *session) typeToCommand(line, end string) {
	s.queue = append(s.queue, &entry{typed: line, run: func() { s.runForUser(wire.ShellRequest{Input: line + end}) }})
}

// pressInCommand reports whether the key was for the command that waits for input.
func (s *session) pressInCommand(event editor.Event) bool {
	switch key := event.Key; {
	case !s.typesToCommand:
		return false
	case isEscape(event), key == "ctrl+c" && (s.screen.Dumb || s.task != nil): // a dumb terminal has no Esc
		s.typesToCommand, s.queue = false, nil
		s.field.Reset("")
		s.interrupt()
	case key == "ctrl+c":
		s.field.Reset("")
		s.typeToCommand("", "\x03")
	case key == "ctrl+d" && s.field.Empty():
		s.typeToCommand("", "\x04")
	default:
		return false
	}
	return true
}
