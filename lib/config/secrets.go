package config

import (
	"net/url"
	"slices"
	"strings"

	"kumi/lib/secret"
)

// Hidden stands in the place of a credential.
const Hidden = "[hidden]"

// shortestSecret keeps a dummy key such as "x" from blanking letters in messages.
const shortestSecret = 6

// IsSecretName reports whether a header or variable of this name is likely to hold a credential.
func IsSecretName(name string) bool {
	name = strings.ToLower(name)
	if name[strings.LastIndexAny(name, "-_.")+1:] == "pass" { // only as the last word: bypass and pass_through are no passwords
		return true
	}
	return slices.ContainsFunc([]string{"auth", "key", "token", "secret", "cookie", "passw", "passphrase", "credential", "sig"},
		func(word string) bool { return strings.Contains(name, word) })
}

// IsCredential reports whether a header or parameter that the user has named holds one, by its name or by its look.
func IsCredential(name, value string) bool { return IsSecretName(name) || secret.IsRandom(value) }

// Credentials returns those in the provider's headers and its address, each before any part of itself.
func (p Provider) Credentials() (found []string) {
	for name, value := range p.Headers {
		if words := strings.Fields(value); len(words) > 0 && IsCredential(name, value) {
			found = append(found, strings.TrimPrefix(value, "Bearer "), words[len(words)-1])
		}
	}
	if address, err := url.Parse(p.BaseURL); err == nil {
		password, _ := address.User.Password()
		found = append(found, address.User.String(), password)
		for part := range strings.SplitSeq(address.EscapedPath(), "/") {
			if secret.IsRandom(part) { // as some gateways take a token
				found = append(found, part)
			}
		}
		for parameter := range strings.SplitSeq(address.RawQuery, "&") {
			if name, value, _ := strings.Cut(parameter, "="); IsCredential(name, value) {
				found = append(found, value, address.Query().Get(name))
			}
		}
	}
	return slices.DeleteFunc(append(found, secret.Within(p.BaseURL)...), func(value string) bool { return value == "" })
}

// Mask returns text without the provider's key and its other credentials.
func (p Provider) Mask(text, key string) string {
	for _, value := range append([]string{key}, p.Credentials()...) {
		if len(value) >= shortestSecret {
			text = strings.ReplaceAll(text, value, Hidden)
		}
	}
	return text
}
