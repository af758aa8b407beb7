package secret

import (
	"slices"
	"strings"
	"unicode"
)

// IsVariable reports whether a variable looks like a secret, by the words of its name or by its value.
func IsVariable(name, value string) bool {
	return len(Within(value)) > 0 || IsNamed(name) && !isSetting(name, value)
}

// IsNamed reports whether a variable's name says that it holds a secret.
func IsNamed(name string) bool {
	parts := nameWords(name)
	if isAbout(parts) {
		return false
	}
	for i, word := range parts {
		switch word {
		case "token", "secret", "secrets", "pass", "passphrase", "credential", "credentials", "creds", "apikey", "authorization", "cookie", "mnemonic":
			return true
		case "key", "keys":
			if i == 0 && len(parts) > 1 || i > 0 && slices.Contains(plainKeys, parts[i-1]) {
				continue
			}
			return true
		case "pwd", "pw", "pat", "auth", "dsn", "salt", "pepper", "jwt", "bearer", "pin":
			if i == len(parts)-1 && (i > 0 || word != "pwd") {
				return true
			}
		}
		// Names that are written without a break, such as PGPASSWORD.
		for _, end := range []string{"password", "passwd", "sshpass", "secret", "token", "apikey", "secretkey", "accesskey", "privatekey"} {
			if strings.HasSuffix(word, end) {
				return true
			}
		}
	}
	return name == "BW_SESSION" || strings.HasPrefix(name, "OP_SESSION_")
}

func isAbout(name []string) bool {
	return len(name) == 0 || slices.Contains(aboutWords, name[len(name)-1])
}

// aboutWords end the name of a variable that says something about a secret, as TOKEN_FILE does.
var aboutWords = []string{
	"file", "path", "dir", "directory", "folder", "home", "sock", "socket", "url", "uri", "endpoint", "host", "port", "region",
	"name", "user", "username", "type", "kind", "mode", "method", "format", "algorithm", "provider", "backend", "store", "helper", "command", "cmd",
	"ttl", "timeout", "expiry", "expires", "expiration", "lifetime", "in", "seconds", "minutes", "hours", "days", "ms",
	"length", "size", "limit", "count", "budget", "rounds", "enabled", "disabled", "required", "prefix", "domain", "version", "issuer", "audience",
	"model", "bucket", "database", "connection", "driver", "charset", "collation", "image", "timezone", "level", "options", "opts",
}

// plainKeys stand before a KEY that is none to a lock, or is meant to be seen.
var plainKeys = []string{"public", "pub", "publishable", "primary", "foreign", "sort", "partition", "cache", "hot", "config", "gpg"}

// nameWords splits SECRET_KEY, secret-key and secretKey alike, and drops the numbers of API_KEY2.
func nameWords(name string) []string {
	var spaced strings.Builder
	before := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(before) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		before = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// isSetting knows the values that are no secret under any name: nothing, a switch and a path.
func isSetting(name, value string) bool {
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "", "0", "1", "true", "false", "yes", "no", "on", "off", "none", "null":
		return true
	}
	return !strings.Contains(strings.ToLower(name), "pass") && IsPath(value)
}

// IsPath tells /etc/app/key.pem from a key in base64 that starts with a slash.
func IsPath(value string) bool {
	rest := strings.TrimLeft(value, "~.")
	return strings.HasPrefix(rest, "/") && !strings.ContainsAny(rest, "\n=+") && (rest != value || strings.ContainsAny(rest, ". ") || !IsRandom(rest))
}
