// Package declared reads what bash prints of its variables, functions and aliases.
package declared

import (
	"slices"
	"strconv"
	"strings"
)

// Exports reads the output of export -p. Arrays and names with no value are left out, as they are of the environment.
func Exports(printed string) map[string]string {
	exports := map[string]string{}
	for printed != "" {
		end := strings.IndexAny(printed, "=\n")
		if end < 0 {
			break
		}
		head, assigned := printed[:end], printed[end] == '='
		if printed = printed[end+1:]; !assigned {
			continue
		}
		// The head is declare -x NAME, or in POSIX mode export NAME.
		space := strings.LastIndexByte(head, ' ') + 1
		_, attributes, _ := strings.Cut(head[:space], "-")
		var value string
		if value, printed = restOfLine(printed); !strings.ContainsAny(attributes, "aA") {
			exports[head[space:]] = value
		}
	}
	return exports
}

// Names reads the output of declare -F and of alias -p.
func Names(functions, aliases string) (names []string) {
	for line := range strings.Lines(functions) {
		if words := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3); len(words) == 3 {
			names = append(names, words[2])
		}
	}
	for aliases != "" {
		var head string
		head, aliases, _ = strings.Cut(aliases, "=")
		names = append(names, head[strings.LastIndexByte(head, ' ')+1:])
		_, aliases = restOfLine(aliases)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// restOfLine takes the quotes off text, up to the first newline that is outside them.
func restOfLine(text string) (value, rest string) {
	var plain []byte
	var quote byte // the one that is open; $ stands for $'
	for text != "" {
		c := text[0]
		switch text = text[1:]; {
		case quote == 0 && c == '\n':
			return string(plain), text
		case quote == 0 && c == '$' && strings.HasPrefix(text, "'"):
			quote, text = c, text[1:]
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == '$' && c == '\'', quote != '$' && quote != 0 && c == quote:
			quote = 0
		case c == '\\' && quote == '$' && text != "":
			c, text = unescape(text)
			plain = append(plain, c)
		case c == '\\' && quote != '\'' && text != "":
			plain, text = append(plain, text[0]), text[1:]
		default:
			plain = append(plain, c)
		}
	}
	return string(plain), ""
}

// unescape reads what follows a backslash in $'…'.
func unescape(text string) (c byte, rest string) {
	if i := strings.IndexByte("abEfnrtv", text[0]); i >= 0 {
		return "\a\b\x1b\f\n\r\t\v"[i], text[1:]
	}
	digits := text[:min(3, len(text))]
	if octal, err := strconv.ParseUint(digits, 8, 8); err == nil {
		return byte(octal), text[len(digits):]
	}
	return text[0], text[1:]
}
