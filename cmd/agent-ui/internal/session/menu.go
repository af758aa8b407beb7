package session

import (
	"slices"
	"strconv"
	"strings"

	"kumi/cmd/agent-ui/internal/view"
	"kumi/lib/editor"
	"kumi/lib/styled"
)

// listRows is how much of a list shows at once.
const listRows = 8

// menu is a list to choose from, which typing narrows.
type menu struct {
	title    string
	items    []view.Item
	selected int
	field    editor.Field
	// open lets what is typed be the choice, where nothing matches.
	open   bool
	choose func(value string)
}

func (s *session) offer(m *menu) {
	m.field.History = &editor.History{}
	m.field.Reset("")
	if s.menu = m; s.screen.Dumb {
		numbered := slices.Clone(m.items)
		for i := range numbered {
			numbered[i].Label = strconv.Itoa(i+1) + " " + numbered[i].Label
		}
		s.say(append(s.width().Hang(view.Span(0, ""), styled.Bold, m.title), s.width().List(numbered, -1, len(numbered))...))
	}
}

func (m *menu) matches() []view.Item {
	words := strings.Fields(strings.ToLower(m.field.Text()))
	return slices.DeleteFunc(slices.Clone(m.items), func(item view.Item) bool {
		text := strings.ToLower(item.Label + " " + item.Detail)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
}

// step returns which way a key moves through a list.
func step(event editor.Event) int {
	return map[string]int{"up": -1, "ctrl+p": -1, "shift+tab": -1, "down": +1, "ctrl+n": +1, "tab": +1}[event.Key]
}

func moved(selected, step, count int) int {
	if selected+step < 0 {
		return count - 1
	}
	return (selected + step) % max(count, 1)
}

func (s *session) pressInMenu(event editor.Event) {
	m := s.menu
	switch matches, typed := m.matches(), strings.TrimSpace(m.field.Text()); {
	case isEscape(event), event.Key == "ctrl+c", event.Key == "ctrl+d" && typed == "":
		s.leaveMenu()
	case step(event) != 0:
		m.selected = max(0, moved(m.selected, step(event), len(matches)))
	case !m.field.Take(event):
		m.selected = 0
	case len(matches) > 0:
		s.menu = nil
		m.choose(matches[m.selected].Value)
	case m.open && typed != "":
		s.menu = nil
		m.choose(typed)
	}
}

func (s *session) chooseByLine(line string) {
	m := s.menu
	if number, err := strconv.Atoi(strings.TrimSpace(line)); err == nil && number >= 1 && number <= len(m.items) {
		s.menu = nil
		m.choose(m.items[number-1].Value)
	} else {
		s.note("nothing was chosen")
		s.leaveMenu()
	}
}

// leaveMenu gives back what was waiting for the choice.
func (s *session) leaveMenu() {
	if s.menu = nil; s.task == nil {
		s.withdrawAll()
	}
}
