package settings

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"kumi/lib/config"
)

// pair is KEY = VALUE as it is written, with the blanks and comments around it. The library keeps
// no positions, so each is found by asking it whether the text up to there parses.
type pair struct {
	key                        config.Key
	before, name, value, after string
}

func (p pair) String() string { return p.before + p.name + p.value + p.after }

// keysIn returns the keys that a text sets, and whether it is TOML.
func keysIn(text string) ([]toml.Key, bool) {
	parsed, err := toml.Decode(text, new(map[string]any))
	return parsed.Keys(), err == nil
}

// pairIn takes apart a statement, or a member of an inline table. With only blanks and comments, all is after.
func pairIn(text string) (p pair) {
	start := 0
	for line := range strings.Lines(text) {
		if line = strings.TrimLeft(line, " \t\r\n"); line != "" && line[0] != '#' {
			start += strings.Index(text[start:], line)
			break
		}
		start += strings.IndexByte(text[start:]+"\n", '\n') + 1
	}
	if start >= len(text) {
		return pair{after: text}
	}
	p.before, text = text[:start], text[start:]
	for i := range len(text) {
		if text[i] != '=' {
			continue
		}
		if keys, ok := keysIn(text[:i] + "=0"); ok {
			rest := strings.TrimLeft(text[i+1:], " \t")
			p.key, p.name, text = config.Key(keys[0]), strings.TrimSuffix(text, rest), rest
			break
		}
	}
	end := commentStart(text, func(before string) string { return p.name + before })
	p.value = strings.TrimRight(text[:end], " \t\r\n")
	p.after = text[len(p.value):]
	return p
}

// commentStart returns where the first # is before which text makes a whole statement, or else the text's end.
func commentStart(text string, statement func(before string) string) int {
	for i := range len(text) {
		if text[i] != '#' {
			continue
		}
		if _, ok := keysIn(statement(text[:i])); ok {
			return i
		}
	}
	return len(text)
}

// membersOf parts an inline table at its commas. After a last comma comes a pair with no key.
func membersOf(table string) (members []pair) {
	inside, start := table[1:len(table)-1], 0
	for i := range len(inside) {
		if inside[i] != ',' {
			continue
		}
		_, complete := keysIn(inside[start:i])
		if _, inComment := keysIn(inside[start : i+1]); complete && !inComment {
			members, start = append(members, pairIn(inside[start:i])), i+1
		}
	}
	return append(members, pairIn(inside[start:]))
}

// setIn returns a value as it is written, with what key names inside it set, or with nil, removed.
// An inline table keeps its order, its lines and its comments.
func setIn(written string, key config.Key, value any) string {
	if items, isList := value.([]any); isList && len(key) == 0 {
		return relisted(written, items)
	} else if len(key) == 0 {
		return Literal(value)
	}
	if !strings.HasPrefix(written, "{") {
		written = "{}"
	}
	members := membersOf(written)
	holder := slices.IndexFunc(members, func(m pair) bool { return m.key != nil && m.key.Shared(key) == len(m.key) })
	if holder >= 0 && (value != nil || len(members[holder].key) < len(key)) {
		members[holder].value = setIn(members[holder].value, key[len(members[holder].key):], value)
	} else {
		for i := len(members) - 1; i >= 0; i-- {
			if members[i].key.Shared(key) == len(key) {
				members = withoutMember(members, i)
			}
		}
		if value != nil {
			members = withMember(members, key, value)
		}
	}
	texts := make([]string, len(members))
	for i, member := range members {
		texts[i] = member.String()
	}
	return "{" + strings.Join(texts, ",") + "}"
}

// withoutMember leaves the comments around it, since they may be about its neighbours.
func withoutMember(members []pair, i int) []pair {
	gone := members[i]
	// joined drops the line that would be left empty.
	joined := func(before, after string) string {
		rest, lineStart := strings.TrimLeft(after, " \t"), strings.TrimRight(before, " \t")
		if strings.HasSuffix(lineStart, "\n") && strings.HasPrefix(strings.TrimPrefix(rest, "\r"), "\n") {
			return lineStart + rest[strings.IndexByte(rest, '\n')+1:]
		}
		return before + rest
	}
	left := joined(gone.before, gone.after)
	switch {
	case i+1 < len(members) && members[i+1].key != nil:
		members[i+1].before = joined(left, members[i+1].before)
	case i+1 < len(members):
		members[i+1].after = joined(left, members[i+1].after)
	case i > 0:
		members[i-1].after += left
	default:
		return []pair{{after: left}}
	}
	return slices.Delete(members, i, i+1)
}

func withMember(members []pair, key config.Key, value any) []pair {
	last, indent := len(members)-1, "  "
	for _, member := range members {
		if line := strings.LastIndexByte(member.before, '\n'); line >= 0 {
			indent = member.before[line+1:]
		}
	}
	added, closing := pair{key: key, before: " ", name: key.String() + " = ", value: Literal(value), after: " "}, members[last].after
	if line := strings.LastIndexByte(closing, '\n'); line >= 0 {
		added.before, added.after = closing[:line+1]+indent, closing[len(strings.TrimSuffix(closing[:line], "\r")):]
	}
	if members[last].after = ""; members[last].key == nil {
		members = members[:last]
	}
	return append(members, added)
}
