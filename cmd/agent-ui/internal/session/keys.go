package session

import (
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"

	"kumi/cmd/agent-ui/internal/mention"
	"kumi/lib/editor"
)

func (s *session) readKeys() {
	for first := true; !s.away && s.ctx.Err() == nil && (s.terminal.HasMore() || first && s.terminal.Ready()); first = false {
		if s.screen.Dumb {
			s.readLine()
		} else if event, err := s.terminal.Next(s.ctx); err != nil {
			s.stop(err)
		} else if event.Key != "" || event.Text != "" {
			s.press(event)
		}
		s.dispatch()
	}
}

// readLine is for a dumb terminal, which does the editing itself.
func (s *session) readLine() {
	line, err := s.terminal.Line(s.ctx)
	switch s.prompted = ""; {
	case err != nil:
		s.stop(err)
	case s.question != nil && s.question.armed:
		s.answer(line)
	case s.question != nil:
		s.disarm()
		s.note("not sent, since a question came first: " + line)
	case s.menu != nil:
		s.chooseByLine(line)
	default:
		s.submit(line, line)
	}
}

func (s *session) press(event editor.Event) {
	again := event.Key != "" && event.Key == s.leavesWith
	s.leavesWith = ""
	switch {
	case again:
		s.stop(errLeave)
	case event.Key == "ctrl+z":
		s.suspend()
	case event.Key == "ctrl+l":
		put(ansi.CursorHomePosition + ansi.EraseEntireScreen)
		s.screen.Forget()
	case s.question != nil:
		s.pressInQuestion(event)
	case s.menu != nil:
		s.pressInMenu(event)
	case !s.pressInCommand(event) && !s.pressInCompletion(event):
		s.pressAtPrompt(event)
	}
}

func isEscape(event editor.Event) bool { return event.Key == "esc" || event.Key == "alt+esc" }

func (s *session) pressAtPrompt(event editor.Event) {
	empty := s.field.Empty()
	switch key := event.Key; {
	case isEscape(event):
		s.interrupt()
	case key == "ctrl+c" && !empty:
		s.field.Clear()
		s.completion.items = nil
	case key == "ctrl+c" && s.task != nil && !s.task.stopping:
		s.interrupt()
	case key == "ctrl+d" && empty && s.task == nil && len(s.jobs) == 0:
		s.stop(errLeave)
	case key == "ctrl+c", key == "ctrl+d" && empty:
		s.leavesWith = key
	case key == "up" && empty && len(s.queue) > 0:
		s.withdraw(s.queue[len(s.queue)-1])
	case key == "ctrl+o":
		s.showOutput(1)
	case key == "ctrl+g", key == "ctrl+x":
		s.compose(&s.field)
	default:
		s.edit(event)
	}
}

func (s *session) edit(event editor.Event) {
	if path := s.dragged(event); path != "" {
		event.Text = mention.Of(path)
	}
	switch {
	case s.field.Take(event):
		s.submit(s.field.Text(), s.field.Shown())
	case event.Text != "" && !event.Pasted, event.Key == "tab", event.Key == "backspace":
		s.complete()
	default:
		s.completion.items = nil
	}
}

// dragged returns the image or PDF that was dragged onto the terminal, which pastes its path.
func (s *session) dragged(event editor.Event) string {
	if !event.Pasted || len(event.Text) > unix.PathMax {
		return ""
	}
	path, before := editor.Path(strings.TrimSpace(event.Text)), s.field.BeforeCursor()
	startsWord := before == "" || strings.HasSuffix(before, " ") || strings.HasSuffix(before, "\n")
	if !startsWord || isShell(before) || !filepath.IsAbs(path) || !mention.IsMedia(path) {
		return ""
	}
	return path
}

// submit takes text for a command only by what is shown of it, so that none hides in a paste's
// label. It leaves a faulty one at the prompt.
func (s *session) submit(text, shown string) {
	s.completion.items = nil
	if s.typesToCommand {
		s.field.Reset("")
		s.typeToCommand(text, "\n")
		return
	}
	if strings.TrimSpace(text) == "" {
		return
	}
	s.field.History.Add(text)
	s.field.Reset("")
	if !strings.HasPrefix(shown, "/") && !isShell(shown) {
		s.queue = append(s.queue, s.entryOf(text))
	} else if err := s.enter(text); err != nil {
		s.fail(err)
		s.restore(text)
	}
}
