package glob

import "strings"

// Rules are the lines of an ignore file.
type Rules []rule

type rule struct {
	// Most rules are ruled out by the first or last byte of a name.
	first, last byteSet
	pattern     pattern
	anchored    bool
	foldersOnly bool
	negated     bool
}

// Verdict is what the last rule that matches a path says of it.
type Verdict int

// The verdicts.
const (
	Unmatched Verdict = iota
	Ignored
	Kept
)

// Parse reads the text of an ignore file.
func Parse(text string, foldCase bool) Rules {
	if !strings.Contains(text, "\n") { // git would read the lines of an old Mac as one
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	var rules Rules
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		line, negated := strings.CutPrefix(trimSpaces(strings.TrimSuffix(line, "\r")), "!")
		rules = rules.with(line, negated, foldCase)
	}
	return rules
}

// trimSpaces keeps a trailing space that is escaped.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
		return line[:len(trimmed)+1]
	}
	return trimmed
}

func (rules Rules) with(text string, negated, foldCase bool) Rules {
	r := rule{negated: negated, first: anyByte, last: anyByte}
	text, r.foldersOnly = strings.CutSuffix(text, "/")
	r.anchored = strings.Contains(text, "/")
	if r.pattern = compile(strings.TrimPrefix(text, "/"), foldCase); r.pattern == nil || text == "" {
		return rules
	}
	if tokens := r.pattern[len(r.pattern)-1].tokens; len(tokens) > 0 {
		r.first, r.last = tokens[0].byteSet, tokens[len(tokens)-1].byteSet
	}
	return append(rules, r)
}

// Judge takes a path from the rules' own folder. It does not look at the folders on the way.
func (rules Rules) Judge(path string, isFolder bool) Verdict {
	name := path[strings.LastIndexByte(path, '/')+1:]
	if name == "" {
		return Unmatched
	}
	first, last := name[0], name[len(name)-1]
	for i := len(rules) - 1; i >= 0; i-- {
		r := &rules[i]
		if !r.last.has(last) || !r.first.has(first) || r.foldersOnly && !isFolder {
			continue
		}
		if r.anchored && r.pattern.matches(path) || !r.anchored && r.pattern[0].matches(name) {
			if r.negated {
				return Kept
			}
			return Ignored
		}
	}
	return Unmatched
}
