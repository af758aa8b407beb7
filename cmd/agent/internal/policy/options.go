package policy

import (
	"slices"
	"strings"
)

// syntaxOf lists the options of a program that are harmless. Any other, and any abbreviation, is not.
//
// short is as for getopt, and long has spaces between its names. After a name, : or = means a value,
// < a value that is a file to read, and ? a value that is optional, and so joined to it.
type syntaxOf struct {
	short, long string
	// inOrder is set if options end at the first operand.
	inOrder bool
	// isOdd is set if it reads a bundle in its own way, as xxd does -ps. An option with a value must then stand alone.
	isOdd bool
	// isOwn is set for kumi's programs, which read options as ownOption says.
	isOwn bool
}

// ownOption respells a word as kumi's programs read it: with no space around an option, and with -name for --name.
func ownOption(a arg, long string) arg {
	if text := strings.TrimSpace(a.text); strings.HasPrefix(text, "-") {
		a.text = text
		if name, _, _ := strings.Cut(text[1:], "="); among(name, long) || among(name+"=", long) || among(name+"?", long) {
			a.text = "-" + text
		}
	}
	return a
}

// options is a command line taken apart.
type options struct {
	// given holds each option without its dashes, and values the value of each.
	given  []string
	values []arg
	files  []arg
	// strays are the values after an operand, which the programs of BSD take for more operands.
	strays   []arg
	operands []arg
}

func (o *options) has(names string) bool {
	return slices.ContainsFunc(o.given, func(name string) bool { return among(name, names) })
}

// parse also returns the first argument that is not known to be harmless, or "".
// One that comes from a listing counts as an operand.
func (s syntaxOf) parse(args []arg) (o options, wrong string) {
	for i := 0; i < len(args); i++ {
		a := args[i]
		if s.isOwn {
			a = ownOption(a, s.long)
		}
		switch {
		case a.text == "--":
			o.operands = append(o.operands, args[i+1:]...)
			return o, ""
		case a.text == "-" || !strings.HasPrefix(a.text, "-"):
			if s.inOrder {
				o.operands = args[i:]
				return o, ""
			}
			o.operands = append(o.operands, a)
			continue
		case !a.known():
			return o, a.text
		}
		name, mark, value, isJoined := s.last(a.text, &o)
		if name == "" {
			return o, a.text
		}
		given := arg{text: value, kind: a.kind}
		if !isJoined && mark != 0 && mark != '?' {
			// A glob's matches come in the locale's order, so which is first is not known.
			if i++; i == len(args) || args[i].many || args[i].kind == globbed {
				return o, a.text
			}
			if given = args[i]; len(o.operands) > 0 {
				o.strays = append(o.strays, given)
			}
		}
		if o.given, o.values = append(o.given, name), append(o.values, given); mark == '<' {
			o.files = append(o.files, given)
		}
	}
	return o, ""
}

// last reads one word of options. It adds to o all but the last, which it returns; with no name if any is unknown.
func (s syntaxOf) last(word string, o *options) (name string, mark byte, value string, isJoined bool) {
	if long, isLong := strings.CutPrefix(word, "--"); isLong {
		name, value, isJoined = strings.Cut(long, "=")
		for known := range strings.FieldsSeq(s.long) {
			if known == name && !isJoined {
				return name, 0, "", false
			}
			if mark = known[len(known)-1]; known[:len(known)-1] == name && strings.IndexByte("=<?", mark) >= 0 {
				return name, mark, value, isJoined
			}
		}
		return "", 0, "", false
	}
	for i := 1; ; i++ {
		at := strings.IndexByte(s.short, word[i])
		if at < 0 || strings.IndexByte(":<?", word[i]) >= 0 {
			return "", 0, "", false
		}
		if name = word[i : i+1]; at+1 < len(s.short) && strings.IndexByte(":<?", s.short[at+1]) >= 0 {
			if s.isOdd && (i > 1 || !only(word[2:], digits)) {
				return "", 0, "", false
			}
			return name, s.short[at+1], word[i+1:], i+1 < len(word)
		}
		if i+1 == len(word) {
			return name, 0, "", false
		}
		o.given, o.values = append(o.given, name), append(o.values, arg{})
	}
}

// valuesOf returns the values that were given to any of the options named.
func (o *options) valuesOf(names string) []arg {
	var values []arg
	for i, name := range o.given {
		if among(name, names) {
			values = append(values, o.values[i])
		}
	}
	return values
}
