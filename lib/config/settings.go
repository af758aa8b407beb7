package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Settings is what the files and the environment say, the strongest winning.
type Settings struct {
	Model     string
	Aliases   map[string]string
	Providers map[string]*Provider
	Offline   bool
	Retries   int
	// IdleTimeout is how many seconds a provider may send nothing but keep-alives.
	IdleTimeout float64
	// Values lists every setting as it was read, the weakest first.
	Values []Value
	// Project is the nearest .kumi folder, if any, trusted or not.
	Project string
}

// Value is one setting, and the file or variable that it came from.
type Value struct {
	Key    Key
	Value  any
	Source string
}

// Key is the path of a setting, such as providers, work, base_url.
type Key []string

// Setting is a kind of setting. A * in its Pattern stands for a name that the user chooses.
type Setting struct {
	Pattern string
	// Text is set if the value is a string, and so needs no quotes on a command line.
	Text  bool
	store func(s *Settings, key Key, value any) error
}

// maxVariableName tells a name in lower case from a key such as gsk_….
const maxVariableName = 30

// Known lists every setting.
var Known = []Setting{
	text("model", func(s *Settings, _ Key, v string) { s.Model = v }),
	text("aliases.*", func(s *Settings, k Key, v string) { s.Aliases[k[1]] = v }),
	{"offline", false, func(s *Settings, _ Key, v any) (err error) {
		s.Offline, err = as[bool](v, "true or false")
		return err
	}},
	count("retries", func(s *Settings, _ Key, v int) { s.Retries = v }),
	{"idle_timeout", false, func(s *Settings, _ Key, v any) error {
		if whole, ok := v.(int64); ok {
			v = float64(whole)
		}
		if s.IdleTimeout, _ = v.(float64); s.IdleTimeout > 0 {
			return nil
		}
		return errors.New("must be a number of seconds above 0")
	}},
	text("providers.*.api", func(s *Settings, k Key, v string) { s.provider(k[1]).API = v }),
	{"providers.*.base_url", true, func(s *Settings, k Key, v any) error {
		address, _ := v.(string)
		if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return errors.New("must be a URL that starts with http:// or https://")
		}
		s.provider(k[1]).BaseURL = address
		return nil
	}},
	{"providers.*.key_env", true, func(s *Settings, k Key, v any) error {
		name, _ := v.(string)
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) ||
			len(name) > maxVariableName && name != strings.ToUpper(name) {
			return errors.New("must be the name of a variable, such as WORK_KEY, and not the key itself")
		}
		s.provider(k[1]).KeyEnv = name
		return nil
	}},
	text("providers.*.key_command", func(s *Settings, k Key, v string) { s.provider(k[1]).KeyCommand = v }),
	count("providers.*.context", func(s *Settings, k Key, v int) { s.provider(k[1]).Context = v }),
	{"providers.*.headers.*", true, func(s *Settings, k Key, v any) error {
		value, ok := v.(string)
		if !ok || strings.ContainsFunc(value, unicode.IsControl) || strings.ContainsFunc(k[3], func(r rune) bool { return r <= ' ' || r > '~' || r == ':' }) {
			return errors.New("must be one line of text in quotes, under a name with no space or colon")
		}
		s.provider(k[1]).Headers[k[3]] = value
		return nil
	}},
	{"providers.*.params.*", false, func(s *Settings, k Key, v any) error {
		s.provider(k[1]).Params[k[3]] = v
		return nil
	}},
}

func defaults() *Settings {
	return &Settings{Aliases: map[string]string{}, Providers: map[string]*Provider{}, Retries: 3, IdleTimeout: 600}
}

func (s *Settings) provider(name string) *Provider {
	if s.Providers[name] == nil {
		s.Providers[name] = &Provider{Headers: map[string]string{}, Params: map[string]any{}}
	}
	return s.Providers[name]
}

func as[T any](value any, wanted string) (T, error) {
	typed, ok := value.(T)
	if !ok {
		return typed, fmt.Errorf("must be %s", wanted)
	}
	return typed, nil
}

func text(pattern string, store func(*Settings, Key, string)) Setting {
	return Setting{pattern, true, func(s *Settings, key Key, value any) error {
		typed, err := as[string](value, "text in quotes")
		store(s, key, typed)
		return err
	}}
}

func count(pattern string, store func(*Settings, Key, int)) Setting {
	return Setting{pattern, false, func(s *Settings, key Key, value any) error {
		whole, ok := value.(int64)
		if !ok || whole < 0 {
			return errors.New("must be a whole number, 0 or more")
		}
		store(s, key, int(whole))
		return nil
	}}
}

// Check reports what is wrong with value as a value of this setting.
func (setting Setting) Check(key Key, value any) error { return setting.store(defaults(), key, value) }

// lookup returns the setting that key names, or reports that key is a table of settings.
func lookup(key Key) (_ *Setting, isTable bool) {
	for i := range Known {
		pattern := strings.Split(Known[i].Pattern, ".")
		if len(key) <= len(pattern) && slices.EqualFunc(pattern[:len(key)], key, func(part, name string) bool { return part == "*" || part == name }) {
			if len(key) < len(pattern) {
				return nil, true
			}
			return &Known[i], false
		}
	}
	return nil, false
}
