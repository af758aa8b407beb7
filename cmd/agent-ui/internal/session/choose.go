package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/cmd/agent-ui/internal/link"
	"kumi/cmd/agent-ui/internal/view"
	"kumi/lib/wire"
)

// list reads one from another program, without holding up the keyboard.
func (s *session) list(then func([]gjson.Result, error), key, program string, args ...string) {
	go func() {
		list, err := link.List(s.ctx, key, program, args...)
		s.post(func() { then(list, err) })
	}()
}

func (s *session) set(change wire.Set, then func()) {
	request(s, "set", change, func(info wire.Session, err error) {
		if err != nil {
			s.fail(err)
			s.withdrawAll()
		} else {
			s.setInfo(info)
			then()
		}
		s.changing--
	})
	s.changing++
}

func (s *session) setModel(name string) {
	if name != "" {
		s.set(wire.Set{Model: name}, func() { s.note("the model is " + s.info.Model) })
		return
	}
	current := view.Item{Label: s.info.Model, Detail: "in use", Value: s.info.Model}
	m := &menu{title: "Choose a model, or type its name", items: append([]view.Item{current}, s.arguments("/model")...), open: true, choose: s.setModel}
	s.offer(m)
	s.list(func(models []gjson.Result, _ error) { // with no list, a name can still be typed
		provider, _, _ := strings.Cut(current.Value, "/")
		var own, others []view.Item
		for _, model := range models {
			item := view.Item{Label: model.Get("id").Str, Value: model.Get("id").Str}
			if limit := model.Get("context").Int(); limit > 0 {
				item.Detail = view.Tokens(int(limit)) + " tokens"
			}
			if price := model.Get("price"); price.Exists() {
				item.Detail += fmt.Sprintf("  $%g in, $%g out", price.Get("input").Float(), price.Get("output").Float())
			}
			switch {
			case item.Value == current.Value, model.Get("embeds").Bool():
			case strings.HasPrefix(item.Value, provider+"/"):
				own = append(own, item)
			default:
				others = append(others, item)
			}
		}
		m.items = slices.Concat(m.items, own, others)
	}, "models", "llm", "--list-models")
}

func (s *session) setMode(mode string) {
	if mode != "" {
		before := s.info.Mode
		s.set(wire.Set{Mode: mode}, func() {
			if s.info.Mode == before {
				s.note("the mode is " + before + " already")
			} else if s.task != nil { // else the agent has changed it, and said so
				s.note(s.info.Mode + " mode holds from the next step")
			}
		})
		return
	}
	s.offer(&menu{title: "Choose a mode", items: s.arguments("/mode"), selected: max(0, slices.Index(wire.Modes, s.info.Mode)), choose: s.setMode})
}

func (s *session) setReasoning(level string) {
	if level != "" {
		s.set(wire.Set{Reasoning: level}, func() { s.note("reasoning is " + level) })
		return
	}
	s.offer(&menu{title: "Choose how much the model reasons", items: s.arguments("/reasoning"), choose: s.setReasoning})
}

func (s *session) skills(string) {
	s.list(func(skills []gjson.Result, err error) {
		var items []view.Item
		for _, skill := range skills {
			items = append(items, view.Item{Label: skill.Get("name").Str, Detail: skill.Get("description").Str})
		}
		if s.say(s.width().Table(items)); err != nil {
			s.fail(err)
		} else if len(items) == 0 {
			s.note("there are no skills; skills install adds one")
		}
	}, "skills", "skills", "list")
}
