package secret

import (
	"slices"
	"strings"
	"unicode"
)

// Secrets returns what is secret in the value of a variable from a .env file.
// Such a file is where secrets are kept, so a value counts under any name unless it reads as a setting.
func (a Assignment) Secrets() []string {
	found := Within(a.Value)
	switch {
	case isSetting(a.Name, a.Value):
	case IsNamed(a.Name):
		found = append(found, a.Value)
	case strings.Contains(a.Value, "://"): // the host stays readable
		for part := range strings.FieldsFuncSeq(a.Value, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`/?&=#.:@,"'`, r) }) {
			if IsRandom(part) {
				found = append(found, part)
			}
		}
	case IsRandom(a.Value), !isAbout(nameWords(a.Name)) && mayBePassword(a.Value):
		found = append(found, a.Value)
	}
	return slices.DeleteFunc(found, isReference)
}

// isReference knows $OTHER, ${OTHER} and $(command), which are filled in from elsewhere.
func isReference(value string) bool {
	name, found := strings.CutPrefix(value, "$")
	return found && (strings.HasPrefix(name, "{") && strings.HasSuffix(name, "}") || strings.HasPrefix(name, "(") ||
		name == strings.ToUpper(name) && !strings.ContainsFunc(name, isForeignToName))
}

// mayBePassword is false for what is made of words and numbers, as us-east-1, db1.example.com and "My App" are.
func mayBePassword(value string) bool {
	if len(value) < 7 || strings.ContainsAny(value, " \n") || strings.Contains(value, "${") || !strings.ContainsFunc(value, unicode.IsLetter) {
		return false
	}
	if len(value) >= 20 && !strings.ContainsAny(value, "./,:") {
		return true
	}
	isHost := strings.Contains(value, ".") && value == strings.ToLower(value)
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(`-_./,:@*"'[]`, r) }) {
		hasLetter, hasDigit := strings.ContainsFunc(word, unicode.IsLetter), strings.ContainsFunc(word, unicode.IsDigit)
		hasSign := strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if hasLetter && (hasSign || hasDigit && len(word) >= 7 && !isHost) {
			return true
		}
	}
	return !isHost && strings.Contains(value, "@") && strings.ContainsFunc(value, unicode.IsDigit)
}
