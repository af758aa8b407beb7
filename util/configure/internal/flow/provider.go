package flow

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"kumi/lib/config"
	"kumi/lib/confine"
	"kumi/lib/keys"
	"kumi/util/configure/internal/screen"
)

const (
	ollama = "ollama"
	local  = "local"
	// another has a blank, which no name that is given here has.
	another = "another server"
)

// ollamaPatience keeps an OLLAMA_HOST that is away from holding up the first page.
const ollamaPatience = time.Second

func (u *setup) provider() config.Provider {
	provider, _ := u.settings.Provider(u.name)
	return provider
}

func (u *setup) chooseProvider() error {
	var running modelList
	var absent error
	if err := u.Wait("Looking for Ollama", func(ctx context.Context, _ func(string)) error {
		ctx, cancel := context.WithTimeout(ctx, ollamaPatience)
		defer cancel()
		_, absent = listModels(ollama).Into(&running).Run(ctx, func(string) {})
		return nil
	}); err != nil {
		return err
	}
	current, _, _ := strings.Cut(u.currentModel(), "/")
	list := screen.List{Page: screen.Page{Title: "Provider", Text: "Who should answer?"}, Selected: cmp.Or(u.name, current)}
	if current == "" {
		list.Text = "Welcome. Three steps lead to a first answer: a provider, its key and a model. Esc opens the other settings."
	}
	var ready, rest []screen.Item
	for _, name := range u.settings.ProviderNames() {
		provider, _ := u.settings.Provider(name)
		item := screen.Item{Label: name, Detail: whatItNeeds(provider), Good: keys.Has(provider) && name != local}
		if models := running.answering(); name == ollama && absent == nil && len(models) > 0 {
			item.Detail, item.Good = "running, with "+count(len(models), "model"), true
		}
		switch {
		case item.Good:
			ready = append(ready, item)
		case name == local, name == ollama: // so that the ways without an account show without scrolling
			rest = slices.Insert(rest, min(len(rest), 4), item)
		default:
			rest = append(rest, item)
		}
	}
	rest = slices.Insert(rest, min(len(rest), 6), screen.Item{Label: another, Detail: "any OpenAI-style API, by its address"})
	list.Items = slices.Concat(ready, rest)
	chosen, err := u.Choose(list)
	u.name, u.isNew = chosen.Label, chosen.Label == another
	return err
}

func whatItNeeds(provider config.Provider) string {
	switch origin := keys.Locate(provider); {
	case provider.Name == local:
		return "a model on this machine: no account, one download"
	case origin != keys.None:
		return "key in " + keys.Source(provider, origin)
	case provider.HasCloudCredentials():
		return "with your cloud's credentials"
	case provider.KeyOptional:
		address, _ := url.Parse(provider.BaseURL)
		return "a server at " + cmp.Or(address, &url.URL{}).Host
	}
	return "needs a key"
}

// isOwnServer reports whether only the user knows where the provider is.
func isOwnServer(provider config.Provider) bool {
	i := slices.IndexFunc(config.BuiltIn, func(p config.Provider) bool { return p.Name == provider.Name })
	return provider.Name == ollama || !provider.HasDriver() && (i < 0 || config.BuiltIn[i].BaseURL == "" || confine.IsLoopbackURL(config.BuiltIn[i].BaseURL))
}

func (u *setup) askWhere() error {
	switch provider := u.provider(); {
	case u.isNew && u.name == another:
		return u.addProvider()
	case provider.HasCloudCredentials():
		return u.askCloud()
	case u.isNew || provider.BaseURL == "" && isOwnServer(provider):
		return u.changeAddress()
	}
	return errUnasked
}

func (u *setup) addProvider() error {
	var address string
	return inTurn(func() error {
		return u.askAddress(address, func(typed string) error { address = typed; return nil })
	}, func() error {
		return u.Ask(screen.Question{Page: screen.Page{Title: "Name", Text: "What should it be called? Its models are then NAME/MODEL."}, Value: nameFor(address)}, func(name string) error {
			if _, taken := u.settings.Provider(name); taken {
				return errors.New("there is a provider of that name; choose another")
			}
			if strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" || name[0] == '-' {
				return errors.New("a name is one word of letters, digits, - and _")
			}
			err := u.set(address, "providers", name, "base_url")
			if err == nil {
				u.name = name
			}
			return err
		})
	})
}

func (u *setup) changeAddress() error {
	old := u.provider().BaseURL
	if hasCredential(old) { // which would be on the screen
		old = ""
	}
	return u.askAddress(old, func(address string) error {
		if address == old {
			return nil
		}
		return u.set(address, "providers", u.name, "base_url")
	})
}

func (u *setup) askAddress(old string, accept func(string) error) error {
	question := screen.Question{Page: screen.Page{Title: "Address", Text: "Where is the server? Give the address as its manual does, which mostly ends in /v1."}, Value: old, Hint: "https://llm.example.com/v1"}
	switch u.name {
	case ollama:
		question.Text, question.Hint = "Where is Ollama?", "http://127.0.0.1:11434"
	case "azure":
		question.Hint = "https://RESOURCE.openai.azure.com/openai/v1"
	}
	return u.Ask(question, func(typed string) error {
		address, err := baseURL(typed)
		if err != nil {
			return err
		}
		return accept(address)
	})
}

func hasCredential(address string) bool {
	return len(config.Provider{BaseURL: address}.Credentials()) > 0
}

// baseURL takes an address as people copy it: with no scheme, or with the path of a request.
func baseURL(typed string) (string, error) {
	if !strings.Contains(typed, "://") {
		scheme := "https://"
		if confine.IsLoopbackURL("http://" + typed) {
			scheme = "http://"
		}
		typed = scheme + typed
	}
	address, err := url.Parse(typed)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", errors.New("give an address that starts with https:// or http://")
	}
	// A token in the path stays: no key could take its place, and an account's id looks the same.
	if hasCredential((&url.URL{User: address.User, Host: address.Host, Scheme: address.Scheme, RawQuery: address.RawQuery}).String()) {
		return "", errors.New("leave the login or key out of the address; the key is asked for next")
	}
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/chat/completions")
	return address.String(), nil
}

// nameFor suggests example for llm.example.com.
func nameFor(address string) string {
	parsed, _ := url.Parse(address)
	if labels := strings.Split(parsed.Hostname(), "."); len(labels) > 1 && net.ParseIP(parsed.Hostname()) == nil {
		return labels[len(labels)-2]
	}
	return "own"
}

func (u *setup) askCloud() error {
	provider := u.provider()
	ask := func(setting, old string) func() error {
		return func() error {
			page := screen.Page{Title: "Place", Text: "In which " + setting + " of " + u.name + " are the models?"}
			return u.Ask(screen.Question{Page: page, Value: old, Optional: true, Hint: "Enter for that of your cloud's own settings"}, func(typed string) error {
				if typed == old || typed == "" {
					return nil
				}
				return u.set(typed, "providers", u.name, setting)
			})
		}
	}
	if provider.API == "google" {
		return inTurn(ask("project", provider.Project), ask("region", provider.Region))
	}
	return ask("region", provider.Region)()
}

// askFirstKey leaves a server that usually has no key to refuse a request first.
func (u *setup) askFirstKey() error {
	provider := u.provider()
	usuallyOpen := provider.KeyOptional && !u.isNew && (!provider.HasCloudCredentials() || provider.KeyEnv == "")
	if keys.Locate(provider) != keys.None || usuallyOpen {
		return errUnasked
	}
	return u.askKey(provider, provider.KeyOptional)
}
