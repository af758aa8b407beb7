package policy

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// kind says where an argument came from, from the most certain to the least.
type kind int

const (
	literal kind = iota
	// expanded is the known value of a variable, or of braces.
	expanded
	// globbed is a file's name that a glob matched.
	globbed
	// operand is not known, but is no option: a path that find prints, or a commit.
	operand
	// listed is not known, but comes from a program that prints files' names.
	listed
	opaque
)

// gap stands in an argument's text for each stretch that is not known.
const gap = "\x00"

// arg is one argument of a command, as far as it is known.
type arg struct {
	text string
	kind kind
	// many is set if it may turn out to be any number of arguments.
	many bool
	// isInert is set if what is not known of it holds no glob, and isNumber if that cannot be split either.
	isInert, isNumber bool
}

func (a arg) known() bool { return a.kind <= globbed }

var unknown = arg{text: gap, kind: opaque}

func literals(words []string) []arg {
	args := make([]arg, len(words))
	for i, word := range words {
		args[i].text = word
	}
	return args
}

func texts(args []arg) []string {
	words := make([]string, len(args))
	for i, a := range args {
		words[i] = a.text
	}
	return words
}

// nameOf returns a program's name without its folder, in the case that macOS would ignore.
func nameOf(program arg) string { return strings.ToLower(path.Base(program.text)) }

// flatten joins the parts of a word. What was quoted comes out behind backslashes, so that braces
// and globs can still be told from text. valueOf, if there is one, gives each expansion's value.
func flatten(parts []syntax.WordPart, valueOf func(syntax.WordPart) arg) arg {
	flat := arg{isInert: true}
	var text strings.Builder
	var add func(parts []syntax.WordPart, quoted bool)
	add = func(parts []syntax.WordPart, quoted bool) {
		for _, part := range parts {
			value := unknown
			switch part := part.(type) {
			case *syntax.Lit:
				if !quoted {
					text.WriteString(part.Value)
					continue
				}
				value = arg{text: part.Value}
				if strings.Contains(part.Value, `\`) {
					value.text = strings.NewReplacer(`\\`, `\`, `\$`, "$", "\\`", "`", `\"`, `"`).Replace(part.Value)
				}
			case *syntax.SglQuoted:
				if value = (arg{text: part.Value}); part.Dollar {
					value = withEscapes(part.Value)
				}
			case *syntax.DblQuoted:
				add(part.Parts, true)
				continue
			default:
				if valueOf != nil {
					value = valueOf(part)
				}
				if mayBeMany(part, value, quoted) {
					flat.many, flat.isInert = true, flat.isInert && value.isInert
					if value.known() {
						value = unknown
					}
				}
			}
			flat.kind = max(flat.kind, value.kind)
			text.WriteString(escape(value.text))
		}
	}
	add(parts, false)
	flat.text = strings.ReplaceAll(text.String(), carriageReturn, "\r")
	flat.isInert = flat.isInert && flat.many
	return flat
}

func mayBeMany(part syntax.WordPart, value arg, quoted bool) bool {
	if value.isNumber {
		return false
	}
	switch part := part.(type) {
	case *syntax.ProcSubst:
		return false
	case *syntax.ParamExp:
		if part.Index != nil || part.Excl || part.Param == nil || part.Param.Value == "@" {
			return true
		}
	}
	return !quoted && (!value.known() || value.text == "" || strings.ContainsAny(value.text, " \t\n*?[(\\"))
}

// withEscapes reads the inside of $'…', where it holds only the common escapes.
func withEscapes(inside string) arg {
	text := strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `\r`, "\r", `\`, gap).Replace(inside)
	if strings.Contains(text, gap) {
		return unknown
	}
	return arg{text: text}
}

func escape(text string) string {
	var escaped strings.Builder
	for _, char := range []byte(text) {
		if strings.IndexByte(`\*?[]{},~`, char) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(char)
	}
	return escaped.String()
}

func unescape(flat string) string {
	if !strings.Contains(flat, `\`) {
		return flat
	}
	var text strings.Builder
	for i := 0; i < len(flat); i++ {
		if flat[i] == '\\' && i+1 < len(flat) {
			i++
		}
		text.WriteByte(flat[i])
	}
	return text.String()
}

// indexBare returns where the first of chars stands with no backslash before it, or -1.
func indexBare(flat, chars string) int {
	for i := 0; i < len(flat); i++ {
		if flat[i] == '\\' {
			i++
		} else if strings.IndexByte(chars, flat[i]) >= 0 {
			return i
		}
	}
	return -1
}

func splitBare(flat, separator string) []string {
	var pieces []string
	for {
		at := indexBare(flat, separator)
		if at < 0 {
			return append(pieces, flat)
		}
		pieces, flat = append(pieces, flat[:at]), flat[at+1:]
	}
}

const maxAlternatives = 64

// expandBraces expands a{b,c} in a flat word. Ranges and nested braces come out unknown.
func expandBraces(flat arg) []arg {
	open := indexBare(flat.text, "{")
	if open < 0 {
		return []arg{flat}
	}
	head, rest := flat.text[:open], flat.text[open+1:]
	last := strings.LastIndex(rest, "}")
	if last < 0 || indexBare(rest[:last], ",") < 0 && !strings.Contains(rest[:last], "..") {
		return []arg{flat}
	}
	vague := []arg{{text: head + gap, kind: opaque, many: true}}
	end := indexBare(rest, "{}")
	if end < 0 || rest[end] == '{' || flat.kind != literal || indexBare(rest[:end], ",") < 0 || strings.Count(rest, "{") > maxAlternatives {
		return vague
	}
	tails, choices := expandBraces(arg{text: rest[end+1:]}), splitBare(rest[:end], ",")
	if !tails[0].known() || len(tails)*len(choices) > maxAlternatives {
		return vague
	}
	var words []arg
	for _, choice := range choices {
		for _, tail := range tails {
			words = append(words, arg{text: head + choice + tail.text, kind: expanded})
		}
	}
	if slices.ContainsFunc(words, func(word arg) bool { return word.text == "" }) {
		return vague
	}
	return words
}

// globStart returns where a flat word's first wildcard is, or -1.
func globStart(flat string) int {
	if !strings.Contains(flat, "]") {
		return indexBare(flat, "*?")
	}
	return indexBare(flat, "*?[")
}

// shapesOf returns what can be told of words with no shell at hand: a glob or a variable leaves a gap.
func shapesOf(words []*syntax.Word) []arg {
	var args []arg
	for _, word := range words {
		flat := flatten(word.Parts, nil)
		if flat.many {
			args = append(args, arg{text: gap, kind: opaque, many: true})
			continue
		}
		for _, a := range expandBraces(flat) {
			if start := globStart(a.text); start >= 0 {
				a = arg{text: a.text[:start] + gap + a.text[strings.LastIndexAny(a.text, "*?]")+1:], kind: opaque, many: true}
			}
			a.text = unescape(a.text)
			args = append(args, a)
		}
	}
	return args
}
