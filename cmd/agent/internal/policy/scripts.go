package policy

import (
	"strings"
)

// isPlainScript reports whether a script for sed, jq or awk can do nothing but print what it is given.
func isPlainScript(program, script string) bool {
	switch program {
	case "sed":
		return isPlainSed(script)
	case "jq":
		return isPlainJq(script)
	default:
		return isPlainAwk(script)
	}
}

// isPlainSed accepts the commands that take no file, text or label.
func isPlainSed(script string) bool {
	for ok := true; ok; {
		if script = strings.TrimLeft(script, " \t\n;"+digits+"$,+~!{}"); script == "" {
			return true
		}
		command, rest := script[0], script[1:]
		switch {
		case command == '/':
			script, ok = afterRegexp(rest, '/')
			script = strings.TrimPrefix(script, "I")
		case command == 's' && rest != "" && strings.IndexByte("/|#,:@!%_", rest[0]) >= 0:
			if script, ok = afterRegexp(rest[1:], rest[0]); ok {
				end := indexBare(script, rest[:1])
				script, ok = strings.TrimLeft(script[end+1:], digits+"gpiI"), end >= 0
			}
		default:
			script, ok = rest, strings.IndexByte("pPdDqQnNhHgGxl=", command) >= 0
		}
	}
	return false
}

// afterRegexp returns what follows a regular expression. It refuses one whose end is in brackets, on which seds differ.
func afterRegexp(script string, delimiter byte) (string, bool) {
	end := indexBare(script, string(delimiter))
	if end < 0 {
		return "", false
	}
	for expression := script[:end]; ; {
		open := indexBare(expression, "[")
		if open < 0 {
			return script[end+1:], true
		}
		expression = strings.TrimPrefix(strings.TrimPrefix(expression[open+1:], "^"), "]")
		for !strings.HasPrefix(expression, "]") {
			length := 1
			if len(expression) > 1 && expression[0] == '[' && strings.IndexByte(":.=", expression[1]) >= 0 {
				if length = strings.Index(expression[2:], expression[1:2]+"]") + 4; length < 4 {
					return "", false
				}
			}
			if expression == "" {
				return "", false
			}
			expression = expression[length:]
		}
	}
}

// isPlainJq refuses the names by which jq reads the environment or other files. After a dot they are keys.
func isPlainJq(filter string) bool {
	for word := range strings.FieldsFuncSeq(filter, func(r rune) bool { return !strings.ContainsRune(alphanumerics+"_.", r) }) {
		first, _, _ := strings.Cut(strings.TrimPrefix(word, ".."), ".")
		if among(first, "env ENV import include modulemeta") {
			return false
		}
	}
	return true
}

// isPlainAwk goes by words alone, since telling a regular expression from a division takes a whole parser.
// Output is redirected only after print, so before the first, > compares and | is in a pattern.
func isPlainAwk(script string) bool {
	for _, word := range []string{"system", "getline", "ENVIRON", "ARGV", "SYMTAB", "extension", "@", "\\\n"} {
		if strings.Contains(script, word) {
			return false
		}
	}
	_, afterPrint, _ := strings.Cut(script, "print")
	return !strings.ContainsAny(strings.NewReplacer("||", "", ">=", "").Replace(afterPrint), ">|")
}
