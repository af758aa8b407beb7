package policy

import (
	"os"
	"path"
	"slices"
	"strings"
)

// glob lists what a flat word matches, and looks into no folder outside the roots.
func (j *judge) glob(word arg, at place) []arg {
	vague := []arg{{text: gap, kind: opaque, many: true}}
	if !word.known() || at.dir == "" || !isPlainGlob(word.text) {
		j.ask("what %s matches cannot be foreseen", brief(word.text))
		return vague
	}
	matches := []string{""}
	for i, part := range strings.Split(word.text, "/") {
		var next []string
		for _, match := range matches {
			if !j.spend(1 + i) {
				return vague
			}
			if i > 0 {
				match += "/"
			}
			if globStart(part) < 0 {
				next = append(next, match+unescape(part))
				continue
			}
			folder := from(at.dir, match)
			if !j.holds(folder) {
				j.ask("%s is not in the workspace", brief(word.text))
				return vague
			}
			for _, name := range j.namesLike(part, folder) {
				next = append(next, match+name)
			}
		}
		matches = next
	}
	if !j.spend(len(matches)) {
		return vague
	}
	var args []arg
	for _, match := range matches {
		if strings.HasPrefix(match, "-") {
			j.ask("%s matches %s, which would be taken for an option", brief(word.text), brief(match))
		}
		if exists(from(at.dir, match)) {
			args = append(args, arg{text: match, kind: globbed})
		}
	}
	if args == nil {
		return []arg{{text: unescape(word.text), kind: expanded}}
	}
	return args
}

// isPlainGlob refuses **, which depends on the shell's options, and all but the simplest brackets.
func isPlainGlob(flat string) bool {
	if strings.Contains(flat, "**") {
		return false
	}
	for _, bracket := range splitBare(flat, "[")[1:] {
		set, _, closed := strings.Cut(bracket, "]")
		if _, err := path.Match("["+set+"]", ""); err != nil || !closed || !only(set, alphanumerics+"-_.") {
			return false
		}
	}
	return true
}

func (j *judge) namesLike(part, folder string) []string {
	opened, err := os.Open(folder + "/.") // which fails for a FIFO, and does not wait
	if err != nil {
		return nil
	}
	defer opened.Close()
	names, _ := opened.Readdirnames(-1)
	if !j.spend(len(names) / 4) {
		return nil
	}
	slices.Sort(names)
	// Before bash 5.2, .* matches the folder above too.
	return slices.DeleteFunc(append(names, ".."), func(name string) bool {
		// In the C locale, ? is one byte of a letter.
		matches, _ := path.Match(part, name)
		bytewise, _ := path.Match(asBytes(part), asBytes(name))
		return !matches && !bytewise || name[0] == '.' && unescape(part)[0] != '.'
	})
}

func asBytes(text string) string {
	runes := make([]rune, len(text))
	for i, b := range []byte(text) {
		runes[i] = rune(b)
	}
	return string(runes)
}
