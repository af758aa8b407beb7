package reply

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// longestPathLine spares the file system a question about each paragraph.
const longestPathLine = 1024

func (p *parser) known(name string) bool { return name != "" && (p.named[name] || p.Known(name)) }

// isCodeTag reports whether line is HTML that serves as a fence, such as <source>python.
func isCodeTag(line string) bool {
	tag, language, closed := strings.Cut(line, ">")
	return closed && slices.Contains([]string{"<source", "<code", "<pre", "<codeblock", "<sourcecode"}, tag) && !strings.Contains(language, " ")
}

// pathInInfo reads the forms src/a.py, python:src/a.py and python title="src/a.py".
func (p *parser) pathInInfo(info string) string {
	words := strings.FieldsFunc(info, func(r rune) bool { return strings.ContainsRune(" :={}", r) })
	if len(words) == 0 {
		return ""
	}
	name := strings.Trim(words[len(words)-1], `"'`)
	// Alone, a word such as vb.net or text/html is a language.
	if len(words) > 1 && (hasPathShape(name) || p.known(name)) || hasPathShape(name) && (p.isFile(name) || strings.Contains(name, "/") && path.Ext(name) != "") {
		return name
	}
	return ""
}

// pathInLine returns the path that a line consists of, but for its Markdown.
func (p *parser) pathInLine(line string, creates bool) string {
	if len(line) > longestPathLine || strings.HasPrefix(line, "</") || strings.HasPrefix(line, "#!") {
		return ""
	}
	name, quoted := line, false
	for {
		if p.known(name) {
			return name
		}
		inner, isQuote := unwrap(name)
		if inner == name {
			break
		}
		name, quoted = inner, quoted || isQuote
	}
	if slashed := strings.ReplaceAll(name, `\`, "/"); p.known(slashed) {
		return slashed
	}
	first, _, spaced := strings.Cut(name, " ")
	switch {
	case spaced && hasPathShape(strings.ReplaceAll(name, " ", "")) && (quoted || strings.Contains(first, "/") && path.Ext(first) == "" && path.Ext(name) != ""):
	case hasPathShape(name):
	case !spaced && isName(name) && (name == line || creates && (quoted || isNameOfFile(name))):
	default:
		return ""
	}
	return name
}

// wrappers are what models put around a path. The first ones quote it.
var wrappers = [][2]string{
	{"`", "`"}, {`"`, `"`}, {"'", "'"}, {"<path>", "</path>"}, {"<file>", "</file>"}, {`<file path="`, `">`},
	{"<!--", "-->"}, {"<", ">"}, {"/*", "*/"}, {"**", "**"}, {"*", "*"}, {"_", "_"}, {"=== ", " ==="}, {"--- ", " ---"},
	{"", ":"}, {"#", ""}, {"// ", ""}, {"-- ", ""}, {"; ", ""}, {"- ", ""}, {"* ", ""}, {"+ ", ""}, {"> ", ""},
}

const quotingWrappers = 8

var labels = []string{"file", "path", "filename", "file name", "filepath", "file path", "new file"}

// unwrap takes one layer of Markdown, or a label, off a path.
func unwrap(line string) (inner string, isQuote bool) {
	if plain := unquote(line); plain != line {
		return plain, true
	}
	if tag, number, found := strings.Cut(line, " #"); found && line[0] == '<' && strings.TrimLeft(number, "0123456789") == ">" {
		return tag + ">", false // the suffix that pack gives some tags
	}
	for i, wrapper := range wrappers {
		inner, opens := strings.CutPrefix(line, wrapper[0])
		if inner, closes := strings.CutSuffix(inner, wrapper[1]); opens && closes && inner != "" {
			return strings.TrimSpace(inner), i < quotingWrappers
		}
	}
	if label, rest, found := strings.Cut(line, ":"); found && slices.Contains(labels, strings.ToLower(strings.Trim(label, "*"))) {
		if strings.HasPrefix(label, "**") && !strings.HasSuffix(label, "**") {
			rest = strings.TrimPrefix(rest, "**")
		}
		return strings.TrimSpace(rest), true
	}
	if rest := strings.TrimLeft(line, "0123456789"); rest != line && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
		return strings.TrimSpace(rest[2:]), false
	}
	if name, _, found := strings.Cut(line, " ("); found && strings.HasSuffix(line, ")") {
		return strings.TrimSpace(name), false
	}
	if shown, _, found := strings.Cut(line, "]("); found && line[0] == '[' && strings.HasSuffix(line, ")") {
		return shown[1:], false
	}
	return strings.ReplaceAll(line, `\_`, "_"), false
}

func isName(word string) bool {
	return word != "" && unicode.IsLetter([]rune(word)[0]) && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	})
}

// isNameOfFile tells Makefile and LICENSE from a heading of one word.
func isNameOfFile(word string) bool {
	return strings.HasSuffix(word, "file") || word == strings.ToUpper(word)
}

// hasPathShape reports whether a word has a folder or an extension.
func hasPathShape(word string) bool {
	if word == "" || strings.ContainsAny(word, " \t`*\"<>|") || strings.Contains(word, "://") {
		return false
	}
	last := []rune(word)[len([]rune(word))-1]
	return strings.ContainsAny(word, "./") && (unicode.IsLetter(last) || unicode.IsDigit(last) || strings.ContainsRune("_+-~", last))
}
