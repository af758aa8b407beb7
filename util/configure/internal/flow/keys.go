package flow

import (
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/keys"
	"kumi/util/configure/internal/call"
	"kumi/util/configure/internal/screen"
)

type keyStatus struct {
	Provider string        `json:"provider"`
	Source   keys.Origin   `json:"source"`
	Unused   []keys.Origin `json:"unused"`
	Error    string        `json:"error"`
}

func (k keyStatus) isStored() bool {
	return k.Source == keys.File || k.Source == keys.Keyring || len(k.Unused) > 0
}

func (s *session) keysMenu() (screen.List, error) {
	var data struct {
		Keys []keyStatus `json:"keys"`
	}
	// A key that cannot be read fails the call, and is listed all the same.
	if err := s.do("Reading the keys", call.Of("kumi key list").Into(&data)); len(data.Keys) == 0 {
		return screen.List{}, err
	}
	holders := s.settings.KeyHolders()
	var with, without []screen.Item
	for _, status := range data.Keys {
		provider := config.Provider{Name: status.Provider}
		if i := slices.IndexFunc(holders, func(p config.Provider) bool { return p.Name == status.Provider }); i >= 0 {
			provider = holders[i]
		}
		item := screen.Item{Label: provider.Name, Do: func() error { return s.changeKey(provider, status) }}
		if status.Source == keys.None {
			without = append(without, item)
			continue
		}
		if item.Detail, item.Good = "in "+keys.Source(provider, status.Source), status.Error == ""; !item.Good {
			item.Detail = "cannot be read"
		} else if len(status.Unused) > 0 {
			item.Detail += ", which overrides a stored key"
		}
		with = append(with, item)
	}
	return screen.List{Page: screen.Page{Title: "Keys"}, Items: append(with, without...)}, nil
}

func (s *session) changeKey(provider config.Provider, status keyStatus) error {
	if !status.isStored() {
		return s.askKey(provider, false)
	}
	title := "Key for " + provider.Name
	return s.menu(func() (screen.List, error) {
		return screen.List{Page: screen.Page{Title: title, Text: status.Error}, Items: []screen.Item{
			{Label: "Replace the key", Do: func() error { return closing(s.askKey(provider, false)) }},
			{Label: "Remove the key", Do: func() error {
				if err := s.Confirm(screen.Page{Title: title, Text: "Remove the stored key for " + provider.Name + "? It stays valid until you revoke it there."}, "remove it"); err != nil {
					return err
				}
				return closing(s.change("Removing the key", call.Of("kumi key rm", provider.Name), "Removed the key for "+provider.Name))
			}},
		}}, nil
	})
}

func (s *session) askKey(provider config.Provider, optional bool) error {
	question := screen.Question{Secret: true, Optional: optional, Hint: "it is not shown", Page: screen.Page{
		Title: "Key for " + provider.Name,
		Text:  "Paste your API key for " + provider.Name + ". It is kept in the system's keyring, or else in an encrypted file.",
	}}
	if optional {
		question.Hint = "Enter if it needs none"
	}
	if provider.HasCloudCredentials() && optional {
		question.Hint = "Enter to use your cloud's credentials"
	}
	return s.Ask(question, func(key string) error {
		if key == "" {
			return nil
		}
		var saved struct {
			Store keys.Origin `json:"store"`
		}
		save := call.Of("kumi key set", provider.Name).Into(&saved)
		save.Stdin = key
		err := s.do("Saving the key", save)
		if err != nil && strings.Contains(err.Error(), "--store file") {
			s.Failed(err)
			if err = s.Confirm(screen.Page{Title: question.Title, Text: "Keep the key in an encrypted file? Unlike the keyring, that does not protect it in a copy of your whole home folder."}, "use the file"); err == nil {
				err = s.do("Saving the key", save.With("--store", string(keys.File)))
			}
		}
		if err == nil {
			s.Done("Saved the key in " + keys.Source(provider, saved.Store))
		}
		return err
	})
}
