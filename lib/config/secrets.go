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

// Mask returns text without the provider's key, and without the credentials in its headers and its address.
func (p Provider) Mask(text, key string) string {
	secrets := []string{key}
	for name, value := range p.Headers {
		if IsCredential(name, value) {
			secrets = append(secrets, strings.TrimPrefix(value, "Bearer "))
		}
	}
	if address, err := url.Parse(p.BaseURL); err == nil {
		password, _ := address.User.Password()
		secrets = append(secrets, address.User.String(), password)
		for parameter := range strings.SplitSeq(address.RawQuery, "&") {
			if name, value, _ := strings.Cut(parameter, "="); IsCredential(name, value) {
				secrets = append(secrets, value, address.Query().Get(name))
			}
		}
	}
	for _, value := range secrets {
		if len(value) >= shortestSecret {
			text = strings.ReplaceAll(text, value, Hidden)
		}
	}
	return text
}
