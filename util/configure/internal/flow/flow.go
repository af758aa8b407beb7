// Package flow holds the dialogues: what is asked in which order, and which sibling is told of the answer.
package flow

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"kumi/lib/config"
	"kumi/lib/term"
	"kumi/util/configure/internal/call"
	"kumi/util/configure/internal/screen"
)

type session struct {
	*screen.Screen
	settings *config.Settings
}

// Run leads the user until they leave, and returns what is to be said on the usual screen.
func Run(ctx context.Context) (farewell string, err error) {
	s := &session{}
	s.Screen, err = screen.Open(ctx)
	stderr := term.Stderr
	defer func() {
		s.Close()
		term.Stderr = stderr
		for _, note := range s.TakeNotes() {
			term.Warn("%s", note)
		}
	}()
	term.Stderr = warnings{s.Screen}
	if err == nil {
		err = s.reload()
	}
	if err != nil {
		return "", err
	}
	if s.settings.Model == "" {
		first := &setup{session: s}
		if err := first.run(); err == nil {
			return first.farewell(), nil
		} else if err = s.Report(err); err != nil {
			return "", err
		}
	}
	if err = s.menu(s.mainMenu); errors.Is(err, screen.ErrBack) {
		return "", nil
	}
	return "", err
}

// warnings turns what this process would print on stderr into notes.
type warnings struct{ *screen.Screen }

func (w warnings) Write(line []byte) (int, error) {
	w.Warn(strings.TrimSpace(strings.TrimPrefix(string(line), term.Program+": ")))
	return len(line), nil
}

func (s *session) reload() error {
	settings, err := config.Load()
	if err == nil {
		s.settings = settings
	}
	return err
}

// errClose, from an item, closes its menu.
var errClose = errors.New("the menu is done with")

// menu does what is chosen, and builds its list again, until the user goes back.
func (s *session) menu(build func() (screen.List, error)) error {
	for selected := ""; ; {
		if err := s.reload(); err != nil {
			return err
		}
		list, err := build()
		if err != nil {
			return err
		}
		if selected != "" {
			list.Selected = selected
		}
		chosen, err := s.Choose(list)
		if err != nil {
			return err
		}
		selected, err = chosen.Label, chosen.Do()
		if errors.Is(err, errClose) {
			return nil
		}
		if err := s.Report(err); err != nil {
			return err
		}
	}
}

// closing makes a success close the menu.
func closing(err error) error {
	if err == nil {
		return errClose
	}
	return err
}

// pick does what is chosen.
func (s *session) pick(list screen.List) error {
	chosen, err := s.Choose(list)
	if err != nil {
		return err
	}
	return chosen.Do()
}

// errUnasked is from a step that had nothing to ask.
var errUnasked = errors.New("nothing to ask")

// inTurn runs steps in order. Esc returns to the last one that has something to ask.
func inTurn(steps ...func() error) error {
	for i, direction := 0, +1; i < len(steps); i += direction {
		if i < 0 {
			return screen.ErrBack
		}
		switch err := steps[i](); {
		case err == nil:
			direction = +1
		case errors.Is(err, screen.ErrBack):
			direction = -1
		case !errors.Is(err, errUnasked):
			return err
		}
	}
	return nil
}

// do makes a call, and has the next page show its warnings.
func (s *session) do(doing string, c call.Call) (err error) {
	var said []string
	if c.Attended {
		err = s.Lend(func(ctx context.Context) (err error) {
			tell := func(line string) {
				if ctx.Err() == nil {
					_, _ = fmt.Fprintln(term.Stdout, line)
				}
			}
			tell(doing + "… (Ctrl-C cancels)")
			said, err = c.Run(ctx, tell)
			return err
		})
	} else {
		err = s.Wait(doing, func(ctx context.Context, progress func(string)) (err error) {
			said, err = c.Run(ctx, progress)
			return err
		})
	}
	if !isLeaving(err) {
		for _, warning := range said {
			s.Warn(warning)
		}
	}
	return err
}

// change is do, and then says what has been done.
func (s *session) change(doing string, c call.Call, done string) error {
	err := s.do(doing, c)
	if err == nil {
		s.Done(done)
	}
	return err
}

func isLeaving(err error) bool {
	return errors.Is(err, screen.ErrBack) || errors.Is(err, screen.ErrQuit)
}

// set keeps the value out of argv, since an address may hold a token.
func (s *session) set(value string, key ...string) error {
	save := call.Of("kumi config set --stdin", config.Key(key).String())
	save.Stdin = value
	if err := s.do("Saving", save); err != nil {
		return err
	}
	return s.reload()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
