package settings

import (
	"net/url"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/secret"
)

// Masked returns a value as it may be printed: with any credential in it hidden.
func Masked(value config.Value) any {
	if len(value.Key) == 4 && (value.Key[2] == "headers" || value.Key[2] == "params") {
		return maskedMember(value.Key[3], value.Value)
	}
	if text, isText := value.Value.(string); isText && value.Key[len(value.Key)-1] == "key_command" {
		return without(text, slices.DeleteFunc(strings.FieldsFunc(text, isSeparator), func(word string) bool { return !secret.IsRandom(word) || secret.IsPath(word) }))
	}
	return maskedMember("", value.Value)
}

// Listed is Masked for a value that nobody is asked to judge. Of a key_command it keeps only
// the program, since a password among the arguments may look like any word.
func Listed(value config.Value) any {
	masked := Masked(value)
	command, _ := masked.(string)
	words := strings.Fields(command)
	switch {
	case value.Key[len(value.Key)-1] != "key_command" || len(words) == 0:
		return masked
	case strings.ContainsFunc(words[0], isSeparator) || strings.Contains(words[0], "<"):
		return config.Hidden
	case len(words) > 1:
		return words[0] + " " + config.Hidden
	}
	return masked
}

// HoldsSecret reports whether Masked hides any of it.
func HoldsSecret(value config.Value) bool { return Literal(Masked(value)) != Literal(value.Value) }

func isSeparator(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'=:;|`, r) }

// maskedMember goes by the name too, which is empty unless the user chose it.
func maskedMember(name string, value any) any {
	switch value := value.(type) {
	case string:
		if name != "" && config.IsCredential(name, value) {
			return config.Hidden
		}
		return without(value, nil)
	case map[string]any:
		masked := map[string]any{}
		for name, member := range value {
			masked[name] = maskedMember(name, member)
		}
		return masked
	case []map[string]any:
		return maskedItems(name, value)
	case []any:
		return maskedItems(name, value)
	default:
		return value
	}
}

func maskedItems[T any](name string, items []T) []any {
	masked := make([]any, len(items))
	for i, item := range items {
		masked[i] = maskedMember(name, item)
	}
	return masked
}

// without hides the secrets that are given, and those that the text shows by its form.
func without(text string, secrets []string) string {
	if address, err := url.Parse(text); err == nil && address.Host != "" {
		text = config.Provider{BaseURL: text}.Mask(text, "")
		if scheme, rest, _ := strings.Cut(text, "://"); address.User != nil { // also one too short for Mask
			authority := rest[:strings.IndexAny(rest+"/", "/?#")]
			text = scheme + "://" + config.Hidden + rest[max(0, strings.LastIndexByte(authority, '@')):]
		}
	}
	for _, found := range slices.Concat(secrets, secret.Within(text)) {
		text = strings.ReplaceAll(text, found, config.Hidden)
	}
	return text
}
