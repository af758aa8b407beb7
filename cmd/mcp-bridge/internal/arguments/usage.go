package arguments

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/term"
	"kumi/lib/wire"
)

// How much of a schema a usage shows.
const (
	deepest   = 4
	mostLines = 300
)

// Required returns the names that every call needs.
func (s *Schema) Required() (names []string) {
	for i, f := range s.mayBe(object) {
		if i == 0 {
			names = slices.Clone(f.required)
		}
		names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(f.required, name) })
	}
	return names
}

// Members yields the name and description of each argument.
func (s *Schema) Members(yield func(name, about string) bool) {
	f := s.asObject().mayBe(object)[0]
	for _, name := range f.names {
		if member, _ := f.member(name); !yield(name, member.keyword("description").Str) {
			return
		}
	}
}

// Example returns the least that a call needs as words for a shell, with capitals for what is to be filled in.
func (s *Schema) Example() (words []string) {
	f := s.asObject().mayBe(object)[0]
	for _, name := range f.required {
		member, _ := f.member(name)
		room := mostLines
		value := member.example(deepest, &room)
		if parsed := gjson.Parse(value); parsed.Type == gjson.String {
			value = parsed.Str
		}
		words = append(words, Word(name)+"="+Word(value))
	}
	return words
}

func (s *Schema) example(depth int, room *int) string {
	i := slices.IndexFunc(s.forms(), func(f *form) bool { return f.kind != null })
	if *room--; i < 0 || depth == 0 || *room < 0 {
		return "VALUE"
	}
	var parts []string
	switch f := s.forms()[i]; {
	case len(f.choices) > 0:
		return f.choices[0].Raw
	case f.is(array):
		for i := range max(1, len(f.tuple())) {
			parts = append(parts, f.item(i).example(depth-1, room))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case f.is(object):
		for _, name := range f.required {
			member, _ := f.member(name)
			parts = append(parts, string(wire.String(name))+":"+member.example(depth-1, room))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case f.kind == text:
		return `"TEXT"`
	case f.kind == boolean:
		return "false"
	default:
		return strings.ToUpper(cmp.Or(f.kind, "value"))
	}
}

// Lines describes each argument, with the members of an object indented below it.
func (s *Schema) Lines() []string {
	var l listing
	l.members(s, "")
	if l.cut {
		l.lines = append(l.lines, "(there is more; describe --json has the whole schema)")
	}
	return l.lines
}

type listing struct {
	lines []string
	// seen holds the lists of properties on the way here, so that a tree is described once.
	seen []string
	cut  bool
}

func (l *listing) members(s *Schema, indent string) {
	var objects []*form
	for _, f := range s.forms() {
		if !f.is(array) {
			objects = append(objects, f)
		} else if f.tuple() == nil {
			objects = append(objects, f.item(0).forms()...)
		}
	}
	objects = slices.DeleteFunc(objects, func(f *form) bool { return !f.is(object) || len(f.names)+len(f.required) == 0 })
	for i, f := range objects {
		if i > 0 {
			l.lines = append(l.lines, indent+"or:")
		}
		listed := f.keywords["properties"].Raw
		switch {
		case listed != "" && slices.Contains(l.seen, listed):
			l.lines = append(l.lines, indent+"(members as above)")
		case len(l.seen) == deepest, len(l.lines) >= mostLines:
			l.cut = true
			return
		default:
			l.seen = append(l.seen, listed)
			l.membersOf(f, indent)
			l.seen = l.seen[:len(l.seen)-1]
		}
	}
}

func (l *listing) membersOf(f *form, indent string) {
	unlisted := slices.DeleteFunc(slices.Clone(f.required), func(name string) bool { return f.properties[name] != nil })
	for _, name := range slices.Concat(f.names, unlisted) {
		member, _ := f.member(name)
		facts := []string{member.expected()}
		if slices.Contains(f.required, name) {
			facts = append(facts, "required")
		} else { // leaving it out says the same
			facts[0] = strings.TrimSuffix(facts[0], "|null")
		}
		line := indent + Word(name) + " (" + strings.Join(append(facts, member.limits()...), ", ") + ")"
		if about := OneLine(member.keyword("description").Str); about != "" {
			line += ": " + about
		}
		l.lines = append(l.lines, line)
		l.members(member, indent+"  ")
	}
}

func (s *Schema) keyword(name string) gjson.Result {
	for _, f := range s.forms() {
		if value := f.keywords[name]; value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

func (s *Schema) limits() (facts []string) {
	if format := s.keyword("format").Str; format != "" {
		facts = append(facts, OneLine(format))
	} else if pattern := s.keyword("pattern").Str; pattern != "" {
		facts = append(facts, "matching "+Brief(pattern, 60))
	}
	for _, bound := range bounds {
		// zod gives every integer the bounds of JavaScript's.
		if limit := s.keyword(bound.keyword); limit.Type == gjson.Number && math.Abs(limit.Num) < exactUpTo {
			facts = append(facts, bound.words+" "+limit.Raw)
		}
	}
	if fallback := s.keyword("default"); fallback.Type != gjson.Null {
		facts = append(facts, "default "+Brief(literal(fallback), 60))
	}
	return facts
}

// expected says in a few words what the value may be.
func (s *Schema) expected() string {
	if s.expectation == "" {
		s.expectation = s.expectedTo(2)
	}
	return s.expectation
}

func (s *Schema) expectedTo(depth int) string {
	var ways []string
	if len(s.forms()) > 8 { // or the words would multiply
		depth = 0
	}
	for _, f := range s.forms() {
		if way := f.expectedTo(depth); !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	return cmp.Or(strings.Join(ways, "|"), "nothing")
}

func (f *form) expectedTo(depth int) string {
	var parts []string
	for _, choice := range f.choices {
		if _, fits := common(f.kind, kindOf(choice)); fits {
			parts = append(parts, literal(choice))
		}
	}
	others := f.keywords["additionalProperties"]
	switch {
	case len(parts) > 0:
		return strings.Join(parts, "|")
	case depth > 0 && f.is(array) && f.tuple() != nil:
		for i := range min(len(f.tuple()), 10) {
			parts = append(parts, f.item(i).expectedTo(0))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case depth > 0 && f.is(array) && !f.item(0).untyped():
		return "array of " + grouped(f.item(0).expectedTo(depth-1))
	case depth > 0 && f.is(object) && others.IsObject() && !f.part(others).untyped():
		return "object of " + grouped(f.part(others).expectedTo(depth-1))
	case f.is(object):
		return object
	}
	return cmp.Or(f.kind, "any")
}

func grouped(ways string) string {
	if strings.Contains(ways, "|") {
		return "(" + ways + ")"
	}
	return ways
}

// literal keeps the quotes of a string, which tell a choice from a kind.
func literal(value gjson.Result) string {
	if value.Type == gjson.String {
		return string(wire.String(value.Str))
	}
	return OneLine(value.Raw)
}

// Word returns text as one word of a shell's, on one line.
func Word(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,:/@%+"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return term.ShellWord(strings.NewReplacer("\n", "^J", "\t", "^I").Replace(term.Visible(text)))
}

// OneLine makes one space of each run of white space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Brief cuts text to about that many characters, and marks the cut.
func Brief(text string, most int) string {
	for i := range text {
		if most--; most < 0 {
			return strings.TrimRight(text[:i], " ") + "…"
		}
	}
	return text
}
