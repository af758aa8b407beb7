// Package glob matches paths as git does, for ignore files and for the command line.
//
// The libraries at hand differ from git on escapes, classes and **, and a
// difference here sends a model a file that was meant to stay at home.
package glob

import "strings"

// pattern is a path's parts, each with a token for a byte or a star.
type pattern []part

type part struct {
	tokens []token
	// deep is set for **, which stands for any number of parts.
	deep bool
}

type token struct {
	byteSet
	star bool
}

// compile returns nil for a pattern that can match nothing, as with an open bracket.
func compile(text string, foldCase bool) pattern {
	parts := pattern{{}}
	for text != "" {
		last := &parts[len(parts)-1]
		var next token
		switch {
		case text[0] == '/', strings.HasPrefix(text, `\/`):
			_, text, _ = strings.Cut(text, "/")
			parts = append(parts, part{})
			continue
		case text[0] == '*':
			rest := strings.TrimLeft(text, "*")
			last.deep = len(last.tokens) == 0 && len(text)-len(rest) > 1
			last.tokens, text = append(last.tokens, token{anyByte, true}), rest
			continue
		case text[0] == '?':
			next.byteSet, text = anyByte, text[1:]
		case text[0] == '[':
			var closed bool
			if next.byteSet, text, closed = class(text[1:], foldCase); !closed {
				return nil
			}
		case text == `\`:
			return nil
		default:
			var literal byte
			literal, text = unescape(text)
			next.add(literal, literal, foldCase)
		}
		last.tokens, last.deep = append(last.tokens, next), false
	}
	if last := &parts[len(parts)-1]; last.deep { // a/** is what a holds, and not a itself
		last.deep = false
		parts = append(parts, part{deep: true})
	}
	return parts
}

func unescape(text string) (literal byte, rest string) {
	if text[0] == '\\' && len(text) > 1 {
		text = text[1:]
	}
	return text[0], text[1:]
}

// matches goes back only to the last **, so no pattern takes exponential time.
func (p pattern) matches(path string) bool {
	at, retry, retryPath := 0, -1, ""
	for path != "" {
		name, rest, _ := strings.Cut(path, "/")
		switch {
		case at < len(p) && p[at].deep:
			at++
			retry, retryPath = at, rest
		case at < len(p) && p[at].matches(name):
			at, path = at+1, rest
		case retry >= 0:
			at, path = retry, retryPath
			_, retryPath, _ = strings.Cut(retryPath, "/")
		default:
			return false
		}
	}
	for at < len(p) && p[at].deep {
		at++
	}
	return at == len(p)
}

// leadsInto reports whether something in or below folder may match.
func (p pattern) leadsInto(folder string) bool {
	at := 0
	for name := range strings.SplitSeq(folder, "/") {
		if at == len(p) || p[at].deep {
			return true
		}
		if !p[at].matches(name) {
			return false
		}
		at++
	}
	return true
}

func (p part) matches(name string) bool {
	at, retry, retryByte := 0, -1, 0
	for i := 0; i < len(name); {
		switch {
		case at < len(p.tokens) && p.tokens[at].star:
			at++
			retry, retryByte = at, i+1
		case at < len(p.tokens) && p.tokens[at].has(name[i]):
			at, i = at+1, i+1
		case retry >= 0:
			at, i = retry, retryByte
			retryByte++
		default:
			return false
		}
	}
	return at == len(p.tokens) || at == len(p.tokens)-1 && p.tokens[at].star
}
