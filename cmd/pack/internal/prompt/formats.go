package prompt

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kumi/cmd/pack/internal/content"
	"kumi/lib/wire"
)

// format is all that a prompt has beside the text of its files.
type format interface {
	start(out *output, files []content.File) error
	open(out *output, file *content.File, first bool)
	text(out *output, text []byte)
	close(out *output, file *content.File, lineIsOpen bool)
	end(out *output)
}

// verbatim is a format whose markers are lines of their own.
type verbatim struct{}

func (verbatim) text(out *output, text []byte) { out.pending = append(out.pending, text...) }

func endLine(isOpen bool) string {
	if isOpen {
		return "\n"
	}
	return ""
}

type tags struct {
	verbatim
	fenceLine, suffix string
	held              map[string]bool
}

func (t tags) start(out *output, files []content.File) error {
	out.add(t.fenceLine, "<", listTag, ">\n")
	for i := range files {
		out.add(Name(files[i].Path), "\n")
		if err := out.flushIfFull(); err != nil {
			return err
		}
	}
	out.add("</", listTag, ">\n")
	return nil
}

// tag has the suffix in a file that holds a tag, and in one whose tag is held.
func (t tags) tag(file *content.File) string {
	name := Name(file.Path)
	if file.Marks.HoldsTag || t.held[name] {
		return name + t.suffix
	}
	return name
}

func (t tags) open(out *output, file *content.File, _ bool) { out.add("\n<", t.tag(file), ">\n") }

func (t tags) close(out *output, file *content.File, lineIsOpen bool) {
	out.add(endLine(lineIsOpen), "</", t.tag(file), ">\n")
}

func (t tags) end(out *output) { out.add(t.fenceLine) }

type markdown struct{ verbatim }

func (markdown) start(*output, []content.File) error { return nil }

func (markdown) open(out *output, file *content.File, first bool) {
	language := strings.TrimPrefix(path.Ext(file.Path), ".")
	if strings.ContainsFunc(language, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		language = ""
	}
	out.add(endLine(!first), "## `", Name(file.Path), "`\n\n", fence(file.Marks.Backticks), language, "\n")
}

func (markdown) close(out *output, file *content.File, lineIsOpen bool) {
	out.add(endLine(lineIsOpen), fence(file.Marks.Backticks), "\n")
}

func (markdown) end(*output) {}

type jsonArray struct{}

func (jsonArray) start(out *output, _ []content.File) error {
	out.add("[\n")
	return nil
}

func (jsonArray) open(out *output, file *content.File, first bool) {
	if !first {
		out.add(",\n")
	}
	name := file.Path
	if !utf8.ValidString(name) || name[0] == '"' {
		name = Name(name)
	}
	out.add(`{"path":`, string(wire.String(name)))
	if file.Encoding != content.UTF8 {
		out.add(`,"encoding":"`, file.Encoding.String(), `"`)
	}
	out.add(`,"content":"`)
}

func (jsonArray) text(out *output, text []byte) {
	start := len(out.pending)
	quoted := wire.AppendString(out.pending, text)
	out.pending = slices.Delete(quoted[:len(quoted)-1], start, start+1) // the quotes
}

func (jsonArray) close(out *output, _ *content.File, _ bool) { out.add(`"}`) }

func (jsonArray) end(out *output) { out.add("\n]\n") }
