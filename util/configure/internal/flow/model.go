package flow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/keys"
	"kumi/lib/wire"
	"kumi/prompts"
	"kumi/util/configure/internal/call"
	"kumi/util/configure/internal/screen"
)

const (
	// longestAnswer, in characters, is how much is shown of an answer that rambles.
	longestAnswer = 300
)

// setup is the way from a provider to a model that has answered.
type setup struct {
	*session
	// name is the provider's, and isNew is set for one that is made on the way.
	name  string
	isNew bool
	// model is PROVIDER/MODEL. It has no answer if it was saved untried.
	model, answer string
}

func (u *setup) run() error {
	if err := inTurn(u.chooseProvider, u.askWhere, u.askFirstKey, u.findModel); err != nil {
		return err
	}
	return u.set(u.model, "model")
}

func (s *session) changeModel() error {
	u := &setup{session: s}
	err := u.run()
	if err == nil {
		s.Done(u.outcome())
	}
	return err
}

func (u *setup) outcome() string {
	if u.answer == "" {
		return "The model is " + u.model + ", which has not answered yet."
	}
	return "The model is " + u.model + ", and it says:\n" + u.answer
}

func (u *setup) farewell() string {
	return u.outcome() + `

Try next:
  kumi llm "what is a pty?"   one answer
  kumi chat                   a conversation
  kumi agent                  a task in this folder
  kumi configure              all other settings
`
}

func (s *session) currentModel() string {
	return cmp.Or(s.settings.Aliases[s.settings.Model], s.settings.Model)
}

type modelList struct {
	Models []wire.Model `json:"models"`
}

func (l modelList) answering() []wire.Model {
	return slices.DeleteFunc(slices.Clone(l.Models), func(model wire.Model) bool { return model.Embeds })
}

func listModels(provider string) call.Call { return call.Of("llm --list-models", provider+"/") }

// ask makes a call for which the key's command may want a passphrase.
func (u *setup) ask(doing string, c call.Call) error {
	c.Attended = keys.Locate(u.provider()) == keys.Command
	return u.do(doing, c)
}

// errAgain, from the way out of a failure, has what failed tried again.
var errAgain = errors.New("try again")

// remedy shows a failure with the ways out of it, the likeliest first.
func (u *setup) remedy(title string, failure error, others ...screen.Item) error {
	again := func(mend func() error) func() error { return func() error { return cmp.Or(mend(), errAgain) } }
	provider := u.provider()
	items := append([]screen.Item{{Label: "Try again", Do: func() error { return errAgain }}}, others...)
	if isOwnServer(provider) {
		items = slices.Insert(items, 1, screen.Item{Label: "Change the address", Do: again(u.changeAddress)})
	}
	if key := (screen.Item{Label: "Enter another key", Do: again(func() error { return u.askKey(provider, false) })}); exit.Status(failure) == exit.Config && strings.Contains(failure.Error(), " key") {
		items = slices.Insert(items, 0, key)
	} else if u.name != local {
		items = append(items, key)
	}
	var chosen screen.Item
	return inTurn(func() (err error) {
		u.Failed(failure)
		chosen, err = u.Choose(screen.List{Page: screen.Page{Title: title}, Items: items, Selected: chosen.Label})
		return err
	}, func() error { return chosen.Do() })
}

func (u *setup) findModel() error {
	if u.name == local {
		return inTurn(u.chooseLocal, u.try)
	}
	for {
		var listed modelList
		err := u.ask("Asking "+u.name+" for its models", listModels(u.name).Into(&listed))
		models := listed.answering()
		choose := func() error { return inTurn(func() error { return u.chooseModel(models) }, u.try) }
		switch {
		case isLeaving(err):
			return err
		case err == nil && len(models) > 0:
			return choose()
		case err == nil:
			err = errors.New(u.name + " lists no model that answers")
		}
		others := []screen.Item{{Label: "Type a model's name", Do: func() error { return inTurn(u.typeModel, u.try) }}}
		if len(models) > 0 {
			others = append(others, screen.Item{Label: "Choose from an earlier list", Do: choose})
		}
		if err = u.remedy("No list of models", err, others...); !errors.Is(err, errAgain) {
			return err
		}
	}
}

// likeliest returns the provider's own name for the model to start on.
func (u *setup) likeliest() string {
	for _, model := range []string{u.model, u.currentModel()} {
		if own, found := strings.CutPrefix(model, u.name+"/"); found {
			return own
		}
	}
	return u.provider().DefaultModel
}

func (u *setup) typeModel() error {
	question := screen.Question{Page: screen.Page{Title: "Model", Text: "What does " + u.name + " call the model?"}, Value: u.likeliest()}
	return u.Ask(question, func(own string) error {
		u.model = u.name + "/" + own
		return nil
	})
}

func (u *setup) chooseModel(models []wire.Model) error {
	const columns = "%7s %7s %8s"
	list := screen.List{Page: screen.Page{Title: "Model"}}
	for _, model := range models {
		item := screen.Item{Label: strings.TrimPrefix(model.ID, u.name+"/")}
		input, output, facts := "-", "-", []string{}
		if model.Context > 0 {
			facts = append(facts, tokens(model.Context)+" context")
		}
		if model.Price != nil {
			input, output = dollars(model.Price.Input), dollars(model.Price.Output)
			facts = append(facts, "$"+input+" in and $"+output+" out for 1M tokens")
		}
		if item.Help = strings.Join(facts, ", "); len(facts) > 0 {
			item.Detail, list.Heading = fmt.Sprintf(columns, tokens(model.Context), input, output), fmt.Sprintf(columns, "context", "$/M in", "$/M out")
		}
		list.Items = append(list.Items, item)
	}
	return u.chooseFrom(list)
}

func (u *setup) chooseFrom(list screen.List) error {
	list.Selected = u.likeliest()
	list.Other = func(typed string) screen.Item { return screen.Item{Label: typed, Detail: "as typed"} }
	chosen, err := u.Choose(list)
	if err == nil {
		u.model = u.name + "/" + chosen.Label
	}
	return err
}

func tokens(n int) string {
	switch {
	case n == 0:
		return "-"
	case n >= 999_500:
		return fmt.Sprintf("%.3gM", float64(n)/1e6)
	case n >= 10_000:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return fmt.Sprint(n)
}

func dollars(price float64) string {
	if price > 0 && price < 0.1 {
		return fmt.Sprintf("%.3f", price)
	}
	return fmt.Sprintf("%.2f", price)
}

// try returns ErrBack where another model is wanted.
func (u *setup) try() error {
	for {
		err := u.test()
		if err == nil || isLeaving(err) {
			return err
		}
		wantsAnother := false
		err = u.remedy("No answer", err,
			screen.Item{Label: "Choose another model", Do: func() error { wantsAnother = true; return nil }},
			screen.Item{Label: "Use " + u.model + " all the same", Do: func() error { return nil }})
		if wantsAnother {
			return screen.ErrBack
		}
		if !errors.Is(err, errAgain) {
			return err
		}
	}
}

func (u *setup) test() error {
	if u.answer = ""; u.name == local {
		if err := u.download(); err != nil {
			return err
		}
	}
	var reply struct {
		Text string `json:"text"`
	}
	if err := u.ask("Asking "+u.model+" to say hello", call.Of("llm --no-stdin", prompts.Notice("test-call")).With("--model="+u.model).Into(&reply).Quietly()); err != nil {
		return err
	}
	whole := strings.Join(strings.Fields(reply.Text), " ")
	if u.answer = fmt.Sprintf("%.*s", longestAnswer, whole); u.answer != whole {
		u.answer += "…"
	}
	return nil
}
