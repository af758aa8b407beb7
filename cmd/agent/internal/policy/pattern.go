package policy

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word is one word of a pattern: the pieces of text between its stars.
type word []string

// pattern is the words of one simple command.
type pattern []word

func parsePattern(text string) (pattern, error) {
	// After a program, an assignment or a keyword is a word like any other.
	command := ": " + strings.TrimSpace(text)
	file, err := parse(command)
	if err != nil {
		return nil, errors.New("is not made of shell words")
	}
	call, isCall := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !isCall || len(file.Stmts[0].Redirs) > 0 || int(call.End().Offset()) != len(command) {
		return nil, errors.New("is more than one simple command")
	}
	var p pattern
	for _, spelt := range call.Args[1:] {
		flat := flatten(spelt.Parts, nil)
		if flat.kind != literal {
			return nil, errors.New("has a variable or a substitution")
		}
		pieces := splitBare(flat.text, "*")
		for i, piece := range pieces {
			pieces[i] = unescape(piece)
		}
		p = append(p, pieces)
	}
	if len(p) == 0 {
		return nil, errors.New("is empty")
	}
	return p, nil
}

// patternsOf leaves out what cannot be read, which so allows nothing.
func patternsOf(texts []string) []pattern {
	var patterns []pattern
	for _, text := range texts {
		if p, err := parsePattern(text); err == nil {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// isAny reports whether it is a lone star, which stands for any number of words.
func (w word) isAny() bool { return len(w) == 2 && w[0] == "" && w[1] == "" }

func (w word) text() string { return strings.Join(w, gap) }

func (w word) matches(text string) bool {
	if len(w) == 1 {
		return text == w[0]
	}
	text, ok := strings.CutPrefix(text, w[0])
	for _, piece := range w[1 : len(w)-1] {
		var found bool
		_, text, found = strings.Cut(text, piece)
		ok = ok && found
	}
	return ok && strings.HasSuffix(text, w[len(w)-1])
}

// mayBe reports whether an argument that is not wholly known could match.
func (w word) mayBe(a arg) bool {
	if a.known() {
		return w.matches(a.text)
	}
	shape := word(strings.Split(a.text, gap))
	if len(w) == 1 {
		return shape.matches(w[0]) && (a.kind != operand || !strings.HasPrefix(w[0], "-"))
	}
	head, tail := shape[0], shape[len(shape)-1]
	return (strings.HasPrefix(head, w[0]) || strings.HasPrefix(w[0], head)) && (strings.HasSuffix(tail, w[len(w)-1]) || strings.HasSuffix(w[len(w)-1], tail))
}

// match reports whether the words can take up all of args, where fits says which word can take which.
func (p pattern) match(args []arg, fits func(w word, i int) bool) bool {
	// reached[k] says that the arguments so far can bring the pattern to its word k.
	reached, next := make([]bool, len(p)+1), make([]bool, len(p)+1)
	reached[0] = true
	for i := 0; ; i++ {
		isMany := i < len(args) && args[i].many
		for k, w := range p {
			reached[k+1] = reached[k+1] || reached[k] && (w.isAny() || isMany && fits(w, i))
		}
		if i == len(args) {
			return reached[len(p)]
		}
		if clear(next); isMany {
			copy(next, reached)
		}
		for k, w := range p {
			switch {
			case !reached[k] || !fits(w, i):
			case w.isAny():
				next[k] = true
			default:
				next[k+1] = true
			}
		}
		reached, next = next, reached
	}
}

func (p pattern) mayMatch(args []arg) bool {
	return p.match(args, func(w word, i int) bool { return w.mayBe(args[i]) })
}

// allows reports whether a pattern covers a command whose first words, as many as assigns, set variables.
func allows(patterns []pattern, command []arg, assigns int, dir, home string) bool {
	if len(patterns) == 0 || slices.ContainsFunc(command, func(a arg) bool { return a.kind != literal }) {
		return false
	}
	mustBeNamed := escapesIn(command[assigns:])
	markStrangers(mustBeNamed, command[assigns:], dir)
	fits := func(w word, i int) bool {
		text := command[i].text
		if home != "" && strings.HasPrefix(w[0], "~/") {
			w = append(word{home + w[0][1:]}, w[1:]...)
		}
		switch {
		case len(w) == 1:
			return w[0] == text
		case i < assigns:
			return strings.Contains(w[0], "=") && w.matches(text)
		case mustBeNamed[i-assigns]:
			return false
		default:
			return w.matches(text) && (w.isAny() || !slices.Contains(strings.Split(text, "/"), ".."))
		}
	}
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.match(command, fits) })
}
