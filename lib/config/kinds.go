package config

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"strings"
	"unicode"
)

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

func truth(pattern string, store func(*Settings, Key, bool)) Setting {
	return Setting{pattern, false, func(s *Settings, key Key, value any) error {
		typed, err := as[bool](value, "true or false")
		store(s, key, typed)
		return err
	}}
}

// number is a setting whose store reports whether the value is in range.
func number(pattern, wanted string, store func(*Settings, Key, float64) bool) Setting {
	return Setting{pattern, false, func(s *Settings, key Key, value any) error {
		if whole, ok := value.(int64); ok {
			value = float64(whole)
		}
		if typed, ok := value.(float64); !ok || !isFinite(typed) || !store(s, key, typed) {
			return errors.New("must be " + wanted)
		}
		return nil
	}}
}

// isFinite keeps out TOML's inf and nan, which no request, envelope or ledger can hold.
func isFinite(number float64) bool { return !math.IsInf(number, 0) && !math.IsNaN(number) }

func seconds(pattern string, field func(*Settings) *float64) Setting {
	return number(pattern, "a number of seconds above 0", func(s *Settings, _ Key, v float64) bool {
		*field(s) = v
		return v > 0
	})
}

func amount(pattern, unit string, field func(*Settings) *float64) Setting {
	return number(pattern, unit+", 0 or more", func(s *Settings, _ Key, v float64) bool {
		*field(s) = v
		return v >= 0
	})
}

func atLeastOne(pattern string, field func(*Settings) *int) Setting {
	return number(pattern, "a whole number above 0", func(s *Settings, _ Key, v float64) bool {
		*field(s) = int(v)
		return v > 0 && v == float64(int(v))
	})
}

func address(pattern string, store func(*Settings, Key, string)) Setting {
	return Setting{pattern, true, func(s *Settings, key Key, value any) error {
		typed, _ := value.(string)
		if parsed, err := url.Parse(typed); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return errors.New("must be a URL that starts with http:// or https://")
		}
		store(s, key, typed)
		return nil
	}}
}

// maxVariableName tells a name in lower case from a key such as gsk_….
const maxVariableName = 30

func variable(pattern string, store func(*Settings, Key, string)) Setting {
	return Setting{pattern, true, func(s *Settings, key Key, value any) error {
		name, _ := value.(string)
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) ||
			len(name) > maxVariableName && name != strings.ToUpper(name) {
			return errors.New("must be the name of a variable, such as WORK_KEY, and not the key itself")
		}
		store(s, key, name)
		return nil
	}}
}

// list is a setting whose store adds to what weaker files have said.
func list[T any](pattern, wanted string, store func(*Settings, Key, T) bool) Setting {
	return Setting{pattern, false, func(s *Settings, key Key, value any) error {
		items, ok := value.([]any)
		for _, item := range items {
			typed, isTyped := item.(T)
			ok = ok && isTyped && store(s, key, typed)
		}
		if !ok {
			return errors.New("must be a list of " + wanted)
		}
		return nil
	}}
}

func texts(pattern, wanted string, field func(*Settings, Key) *[]string) Setting {
	return list(pattern, wanted, func(s *Settings, key Key, item string) bool {
		*field(s, key) = append(*field(s, key), item)
		return strings.TrimSpace(item) != ""
	})
}
