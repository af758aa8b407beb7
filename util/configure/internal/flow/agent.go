package flow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/wire"
	"kumi/util/configure/internal/screen"
)

// agentHere returns what an agent that started in this folder would go by.
func (s *session) agentHere() config.Agent {
	here, _ := unix.Getwd()
	return s.settings.AgentIn(cmp.Or(dirs.Repository(here), here))
}

func (s *session) modeInUse() string {
	mode := s.settings.Agent.Mode
	if here := s.agentHere().Mode; here != mode {
		return mode + ", but " + here + " in this project"
	}
	return mode + ": " + wire.ModeMeanings[mode]
}

func (s *session) chooseMode() error {
	list := screen.List{Page: screen.Page{Title: "Mode", Text: "What may the agent do without asking you?"}, Selected: s.settings.Agent.Mode}
	for _, mode := range wire.Modes {
		list.Items = append(list.Items, screen.Item{Label: mode, Detail: wire.ModeMeanings[mode]})
	}
	var chosen screen.Item
	err := inTurn(func() (err error) {
		chosen, err = s.Choose(list)
		return err
	}, func() error {
		if chosen.Label != wire.ModeYolo || list.Selected == wire.ModeYolo {
			return errUnasked
		}
		return s.Confirm(screen.Page{Title: "Mode", Text: "In yolo mode, whatever a model or a web page talks the agent into runs unconfined, in every project. Make it the default?"}, "never ask")
	})
	if err != nil {
		return err
	}
	return s.set(chosen.Label, "agent", "mode")
}

func (s *session) featuresInUse() string {
	off := s.agentHere().Off
	off = slices.DeleteFunc(slices.Clone(config.Features), func(feature string) bool { return !slices.Contains(off, feature) })
	if len(off) == 0 {
		return "all"
	}
	return "all but " + strings.Join(off, ", ")
}

func (s *session) featuresMenu() (screen.List, error) {
	list := screen.List{Page: screen.Page{Title: "Features"}, Toggles: true}
	off := s.agentHere().Off
	for _, feature := range config.Features {
		item := screen.Item{Mark: "[ ] ", Label: feature, Detail: config.FeatureMeaning(feature), Good: !slices.Contains(off, feature)}
		if item.Good {
			item.Mark = "[x] "
		}
		item.Do = func() error { return s.set(strconv.FormatBool(!item.Good), "features", feature) }
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func percent(ratio float64) string { return fmt.Sprintf("%.6g", ratio*100) }

func (s *session) compactionMenu() (screen.List, error) {
	now := s.settings.Compaction
	ask := func(text, value string, accept func(string) error) func() error {
		return func() error {
			return s.Ask(screen.Question{Page: screen.Page{Title: "Compaction", Text: text}, Hint: "now " + value}, accept)
		}
	}
	return screen.List{
		Page: screen.Page{Title: "Compaction", Text: "A conversation that nears the model's context is summarised. No message is deleted."},
		Items: []screen.Item{{
			Label: "Summarise at", Detail: percent(now.Ratio) + "% of the context",
			Do: ask("At what percentage of the context is a conversation summarised?", percent(now.Ratio), func(typed string) error {
				share, err := strconv.ParseFloat(strings.TrimRight(typed, " %"), 64)
				if err != nil || !(share > 1 && share <= 100) {
					return errors.New("give a percentage above 1 and up to 100, such as 75")
				}
				return s.set(fmt.Sprintf("%.6g", share/100), "compaction", "ratio")
			}),
		}, {
			Label: "Keep", Detail: "the last " + count(now.Keep, "message"),
			Do: ask("How many of the last messages stay as they are?", strconv.Itoa(now.Keep), func(typed string) error { return s.set(typed, "compaction", "keep") }),
		}},
	}, nil
}
