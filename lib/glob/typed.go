package glob

import (
	"fmt"
	"slices"
	"strings"
)

const mostAlternatives = 1000

// Glob is a pattern from the command line: one rule of an ignore file, in which {a,b} also works.
type Glob struct{ rules Rules }

// Looks reports whether text has any of a glob's special characters.
func Looks(text string) bool { return strings.ContainsAny(text, "*?[{") }

// New compiles text.
func New(text string) (Glob, error) {
	var g Glob
	for pending, count := []string{text}, 1; len(pending) > 0; pending = pending[1:] {
		alternatives := expand(pending[0])
		if count += len(alternatives); count > mostAlternatives {
			return g, fmt.Errorf("the braces in %.60q make more than %d patterns", text, mostAlternatives)
		}
		if pending = append(pending, alternatives...); alternatives != nil {
			continue
		}
		before := len(g.rules)
		if g.rules = g.rules.with(pending[0], false, false); len(g.rules) == before {
			return g, fmt.Errorf(`%.60q is empty, or has an open [ or a last \`, text)
		}
	}
	return g, nil
}

// expand resolves the first braces that close around a comma, or returns nil.
func expand(text string) (alternatives []string) {
	var open [][]int // for each open brace, where it and its commas are
	for i := 0; i < len(text); i++ {
		switch last := len(open) - 1; {
		case text[i] == '\\':
			i++
		case text[i] == '{':
			open = append(open, []int{i})
		case text[i] == ',' && last >= 0:
			open[last] = append(open[last], i)
		case text[i] == '}' && last >= 0:
			marks := slices.Concat(open[last], []int{i})
			if open = open[:last]; len(marks) == 2 {
				continue
			}
			for n := range marks[1:] {
				alternatives = append(alternatives, text[:marks[0]]+text[marks[n]+1:marks[n+1]]+text[i+1:])
			}
			return alternatives
		}
	}
	return nil
}

// Covers reports whether path matches, or a folder on the way to it.
func (g Glob) Covers(path string, isFolder bool) bool {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if g.rules.Judge(path[:end], isFolder || end < len(path)) == Ignored {
			return true
		}
	}
	return false
}

// LeadsInto reports whether something in or below folder may be covered.
func (g Glob) LeadsInto(folder string) bool {
	for _, r := range g.rules {
		if !r.anchored || r.pattern.leadsInto(folder) {
			return true
		}
	}
	return false
}
