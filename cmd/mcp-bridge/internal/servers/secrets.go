package servers

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/secret"
	"kumi/lib/term"
)

const hidden = "[hidden]"

// shortestSecret keeps a dummy key such as "x" from blanking letters in messages.
const shortestSecret = 4

// longestFirst keeps a secret that is part of another from leaving the rest of that one to be seen.
func longestFirst(secrets []string) []string {
	secrets = slices.DeleteFunc(secrets, func(value string) bool { return len(value) < shortestSecret })
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(secrets)
}

// Mask returns text without the server's secrets.
func (s Server) Mask(text string) string { return hide(text, s.Secrets) }

func hide(text string, secrets []string) string {
	var pairs []string
	for _, value := range secrets {
		pairs = append(pairs, value, hidden)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// secretsOf returns what is secret in the value of a variable.
func secretsOf(name, value string) []string {
	_, found := hideText(value)
	if isSecretAs(name, value) {
		found = append(found, credentials(value)...)
	}
	return found
}

// headerSecrets takes any header for a secret but those that are known to be none.
func headerSecrets(name, value string) []string {
	name = strings.ToLower(name)
	if slices.Contains([]string{"accept", "accept-language", "content-type", "user-agent", "origin"}, name) || strings.HasSuffix(name, "version") ||
		value == "true" || value == "false" {
		return nil
	}
	return credentials(value)
}

// credentials returns a value, and the token in it if it is SCHEME TOKEN.
func credentials(value string) []string {
	if words := strings.Fields(value); len(words) == 2 {
		return []string{value, words[1]}
	}
	return []string{value}
}

// isReference reports whether text is ${NAME} or Bearer ${NAME}, which tells a reader more than [hidden].
func isReference(text string) bool {
	name, opened := strings.CutPrefix(strings.TrimPrefix(text, "Bearer "), "${")
	name, closed := strings.CutSuffix(name, "}")
	return opened && closed && !strings.Contains(name, ":-") && !strings.ContainsAny(name, "{} ")
}

// target shows the entry as it is written, so that no variable's value is ever in it.
func (d *definition) target() string {
	if d.isRemote() {
		shown, _ := hideURL(d.url.text)
		return term.ExactLine(hideDefaults(shown))
	}
	var words []string
	for _, word := range slices.Concat(split(d.command), d.args) {
		words = append(words, word.text)
	}
	words = d.hideWords(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n'\"") {
			words[i] = term.ShellWord(word)
		}
	}
	return strings.Join(words, " ")
}

// hideWords returns the words of a command as they may be shown.
func (d *definition) hideWords(words []string) []string {
	var known []string
	for _, variable := range d.env {
		if !isReference(variable.text) {
			known = append(known, secretsOf(variable.name, variable.text)...)
		}
	}
	known = longestFirst(known)
	words, _ = hideArguments(words)
	for i, word := range words {
		words[i] = term.ExactLine(hideDefaults(hide(word, known)))
	}
	return words
}

// hideDefaults hides the VALUE of ${TOKEN:-VALUE}.
func hideDefaults(text string) string {
	pieces := strings.Split(text, "${")
	for i, piece := range pieces[1:] {
		reference, rest, closed := strings.Cut(piece, "}")
		if name, value, _ := strings.Cut(reference, ":-"); closed && isSecretAs(name, value) {
			pieces[i+1] = name + ":-" + hidden + "}" + rest
		}
	}
	return strings.Join(pieces, "${")
}

func hideWord(text string) string {
	shown, _ := hideText(text)
	return shown
}

// hideArguments returns a command line as it may be shown, and what it hid.
func hideArguments(args []string) (shown, secrets []string) {
	previous := ""
	for _, arg := range args {
		label, value := "", arg
		if at := strings.IndexAny(arg, "=:"); at > 0 && !strings.ContainsAny(arg[:at], " /\"'{") && !strings.HasPrefix(arg[at:], "://") {
			label, value = arg[:at+1], arg[at+1:]
		}
		isHeader := previous == "-H" || previous == "--header" || previous == "--headers" || label == "--header="
		switch {
		case isReference(arg) || isReference(strings.TrimSpace(value)):
			shown = append(shown, arg)
		case strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && !strings.HasPrefix(arg, "--") && isSecretAs(previous, arg):
			shown, secrets = append(shown, hidden), append(secrets, credentials(arg)...)
		case isHeader || isSecretAs(label, value):
			shown, secrets = append(shown, label+hidden), append(secrets, credentials(strings.TrimSpace(value))...)
		default:
			text, found := hideText(arg)
			shown, secrets = append(shown, text), append(secrets, found...)
		}
		previous = arg
	}
	return shown, secrets
}

func isSecretAs(name, value string) bool {
	return secret.IsNamed(name) && secret.IsVariable(name, value)
}

// hideText looks into any text, such as a script for sh -c or some JSON, for tokens and for what follows the name of one.
func hideText(text string) (shown string, secrets []string) {
	secrets = secret.Within(text)
	previous := ""
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"',;`, r) }) {
		named := previous == "Bearer" || previous == "Basic" || (strings.HasPrefix(previous, "-") || strings.HasSuffix(previous, ":")) && isSecretAs(previous, field)
		switch {
		case field == ":":
			field = previous + field
		case field == "Bearer" || field == "Basic":
		case named:
			secrets = append(secrets, strings.TrimPrefix(field, ":"))
		case strings.Contains(field, "://"):
			_, found := hideURL(field)
			secrets = append(secrets, found...)
		case !secret.IsPath(field):
			for part := range strings.FieldsFuncSeq(field, func(r rune) bool { return r == '=' || r == ':' || r == '@' }) {
				if secret.IsRandom(part) && !secret.IsPath(part) {
					secrets = append(secrets, part)
				}
			}
		}
		previous = field
	}
	secrets = slices.DeleteFunc(secrets, func(value string) bool { return value == "" || isReference(value) })
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	if len(secrets) == 0 {
		return text, nil
	}
	return hide(text, secrets), secrets
}

// hideURL shows no login and no value of the query, nor a part of the path that looks drawn by lot.
// It does not use net/url, which refuses an address with ${…} or a raw password in it.
func hideURL(address string) (shown string, secrets []string) {
	conceal := func(value string, isSecret bool) string {
		if value == "" || isReference(value) {
			return value
		}
		if isSecret {
			secrets = append(secrets, value)
			if decoded, err := url.PathUnescape(value); err == nil && decoded != value {
				secrets = append(secrets, decoded)
			}
		}
		return hidden
	}
	scheme, rest, isURL := strings.Cut(address, "://")
	if shown = scheme + "://"; !isURL {
		shown, rest = "", address
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		user, password, hasPassword := strings.Cut(rest[:at], ":")
		isPort := strings.HasPrefix(strings.TrimLeft(password, "0123456789"), "/")
		switch {
		case strings.ContainsAny(user, "/?") || isPort:
		case hasPassword:
			shown, rest = shown+conceal(user, secret.IsRandom(user))+":"+conceal(password, true), rest[at:]
		default:
			shown, rest = shown+conceal(user, true), rest[at:]
		}
	}
	rest, query, hasQuery := strings.Cut(rest, "?")
	parts := strings.Split(rest, "/")
	for i, part := range parts {
		if i > 0 && (secret.IsRandom(part) || len(secret.Within(part)) > 0) || i == 0 && strings.Contains(part, ":-") && secret.IsRandom(part) {
			parts[i] = conceal(part, true)
		}
	}
	if shown += strings.Join(parts, "/"); !hasQuery {
		return shown, secrets
	}
	parts = strings.Split(query, "&")
	for i, part := range parts {
		value := part[strings.IndexByte(part, '=')+1:]
		name := strings.TrimSuffix(part, value)
		parts[i] = name + conceal(value, config.IsSecretName(name) || secret.IsVariable(name, value) || secret.IsRandom(value))
	}
	return shown + "?" + strings.Join(parts, "&"), secrets
}
