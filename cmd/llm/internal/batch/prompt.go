package batch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"kumi/cmd/llm/internal/records"
	"kumi/lib/template"
)

// Prompt is what is said of each record, with its {{names}} still to fill.
type Prompt struct {
	// Template is the prompt of -t, and Words the arguments.
	System, Template, Words string
	Attachments             []string
	// Given values win over a record's fields, and those over Defaults.
	Given, Defaults map[string]string
}

// Needs returns the names that only a record's fields can fill.
func (p Prompt) Needs() []string {
	return slices.DeleteFunc(template.Names(append([]string{p.System, p.Template, p.Words}, p.Attachments...)...), func(name string) bool {
		_, given := p.Given[name]
		_, preset := p.Defaults[name]
		return given || preset || name == template.Input
	})
}

// filling is the prompt of one record in the making.
type filling struct {
	Prompt
	record *records.Record
	// input replaces the record as {{input}}, once the arguments have been joined to it.
	input *string
	// used is set when something of the record has been filled in, and placed when that was {{input}}.
	used, placed bool
	// filled is set when what was filled in is more than blanks.
	filled bool
	err    error
}

func (f *filling) value(name string) (string, bool) {
	if value, given := f.Given[name]; given {
		f.used, f.filled = f.used || name == template.Input, f.filled || name == template.Input
		return value, true
	}
	value, found := f.record.Field(name)
	if name == template.Input {
		if f.placed = true; f.input != nil {
			return *f.input, true
		}
		if !found {
			value, found = f.record.Whole(), true
		}
	}
	f.filled = f.filled || strings.TrimSpace(value) != ""
	if f.used = f.used || found; !found {
		value, found = f.Defaults[name]
	}
	return value, found
}

func (f *filling) fill(text string, value func(string) (string, bool)) string {
	filled, missing := template.Fill(text, value)
	if missing != nil {
		f.err = fmt.Errorf("it has no single field for {{%s}}; give it one, if only an empty one", missing[0])
	}
	return filled
}

var errEmpty = errors.New("its prompt is empty; fill its fields, or leave it out")

// texts is what is said of one record.
type texts struct {
	system, question string
	// whole is set if all of the record is sent though the prompt does not say so, and empty if all that it names is blank.
	whole, empty bool
}

// of treats a record as one question treats stdin, unless the prompt takes it apart.
func (p Prompt) of(record *records.Record) (t texts, err error) {
	f := &filling{Prompt: p, record: record}
	text := f.fill(p.Words, f.value)
	inWords := f.used
	f.used = false
	for _, source := range p.Attachments {
		f.fill(source, f.value)
	}
	f.placed = false
	f.fill(p.Template, f.value)
	named := f.used
	f.fill(p.System, f.value)
	switch {
	case f.placed && p.Template == "": // the arguments are all that the question has
		f.placed = false
	case inWords:
	case f.placed:
		whole, _ := f.value(template.Input)
		text = paragraphs(whole, text)
	case !named:
		text, t.whole = paragraphs(record.Whole(), text), true
	}
	if f.placed {
		f.input, text = new(text), ""
	}
	t.system, t.question = f.fill(p.System, f.value), paragraphs(f.fill(p.Template, f.value), text)
	t.empty = !t.whole && !f.filled
	return t, f.err
}

func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimSuffix(first, "\n") + "\n\n" + second
}
