// Package flow turns the runs and paragraphs of an Office file into Markdown.
package flow

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kumi/util/doc/internal/markdown"
)

// Look is a set of the ways in which a run can be shown.
type Look byte

// The looks.
const (
	Bold Look = 1 << iota
	Italic
	Struck
	Raised
	Lowered
	Hidden
)

// With returns the set with one look turned on or off.
func (l Look) With(look Look, isOn bool) Look {
	if isOn {
		return l | look
	}
	return l &^ look
}

// Style is how a run is shown, and where it leads.
type Style struct {
	Look Look
	Link string
}

// Text is the runs of a paragraph. Programs split runs at will, so those of one style are joined before they are escaped.
type Text struct {
	plain []byte
	runs  []run
}

type run struct {
	Style
	start, end int
	isMarkdown bool
}

// Add appends plain text, in which "\n" breaks the line.
func (t *Text) Add(text string, style Style) { t.add(text, run{Style: style}) }

// AddMarkdown appends what is not to be escaped.
func (t *Text) AddMarkdown(text, link string) {
	t.add(text, run{Style: Style{Link: link}, isMarkdown: true})
}

func (t *Text) add(text string, r run) {
	if text == "" {
		return
	}
	r.start, r.end, t.plain = len(t.plain), len(t.plain)+len(text), append(t.plain, text...)
	if last := len(t.runs) - 1; last >= 0 && t.runs[last].isMarkdown == r.isMarkdown && t.runs[last].Link == r.Link &&
		(t.runs[last].Look == r.Look || strings.TrimSpace(text) == "") {
		t.runs[last].end = r.end
	} else {
		t.runs = append(t.runs, r)
	}
}

// Plain returns the text with no marks of style.
func (t *Text) Plain() string { return string(t.plain) }

// Markdown returns the text of a paragraph.
func (t *Text) Markdown() string { return t.write(0, true) }

// Heading is Markdown for a heading, which needs no bold.
func (t *Text) Heading() string { return t.write(Bold, false) }

// Cell is Markdown for text that starts no line.
func (t *Text) Cell() string { return t.write(0, false) }

func (t *Text) write(dropped Look, startsLines bool) string {
	plain := string(t.plain)
	out := make([]byte, 0, len(plain)+16)
	var link string
	for i, r := range t.runs {
		before, text, after := splitSpace(plain[r.start:r.end])
		out = append(out, before...)
		if link == "" && r.Link != "" && text != "" && text != r.Link {
			if link = r.Link; len(out) > 0 && out[len(out)-1] == '!' {
				out = append(out[:len(out)-1], `\!`...)
			}
			out = append(out, '[')
		}
		previous, _ := utf8.DecodeLastRune(out)
		escape := markdown.Inline
		if startsLines && (strings.Contains(text, "\n") || startsLine(plain[:r.start+len(before)])) {
			escape = markdown.Escape
		}
		if !r.isMarkdown {
			text = escapeRun(text, escape, len(t.runs) > 1 || r.Look != 0)
		}
		if previous == ']' && strings.HasPrefix(text, "(") {
			text = `\` + text
		}
		if look := r.Look &^ dropped; look != 0 && text != "" {
			next, _ := utf8.DecodeRuneInString(plain[r.end-len(after):])
			text = dress(text, look, previous, next)
		}
		out = append(out, text...)
		if link != "" && (i+1 == len(t.runs) || t.runs[i+1].Link != link) {
			out, link = append(out, "]("+markdown.Destination(link)+")"...), ""
		}
		out = append(out, after...)
	}
	return withoutBlankLines(strings.TrimSpace(string(out)))
}

// withoutBlankLines keeps text one paragraph, so that no link or item ends in the middle.
func withoutBlankLines(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" }), "\n")
}

func startsLine(before string) bool {
	before = strings.TrimRight(before, " \t")
	return before == "" || before[len(before)-1] == '\n'
}

// escapeRun also escapes a lone tilde if that could pair with one outside the run.
func escapeRun(text string, escape func(string) string, hasOthers bool) string {
	if !hasOthers || !strings.Contains(text, "~") {
		return escape(text)
	}
	pieces := strings.Split(text, "~")
	for i, piece := range pieces {
		pieces[i] = escape(piece)
	}
	return strings.Join(pieces, `\~`)
}

func splitSpace(text string) (before, core, after string) {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	core = strings.TrimRightFunc(rest, unicode.IsSpace)
	return text[:len(text)-len(rest)], core, rest[len(core):]
}

// dress puts a look around text, as HTML where Markdown's own marks would not be read as such between those neighbours.
func dress(text string, look Look, previous, next rune) string {
	if look&Raised != 0 {
		text = "<sup>" + text + "</sup>"
	} else if look&Lowered != 0 {
		text = "<sub>" + text + "</sub>"
	}
	var marks, closing, tags, ends string
	for _, way := range ways {
		if look&way.look != 0 {
			marks, closing, tags, ends = marks+way.mark, way.mark+closing, tags+"<"+way.tag+">", "</"+way.tag+">"+ends
		}
	}
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	isMixed := look&Struck != 0 && look&(Bold|Italic) != 0
	if previous == '*' || previous == '~' || last == '~' || strings.Contains(text, "\n") ||
		isWord(previous) && (isMixed || !isWord(first)) || isWord(next) && (isMixed || !isWord(last)) {
		marks, closing = tags, ends
	}
	if text = marks + text + closing; look&Hidden != 0 {
		return "[hidden: " + text + "]"
	}
	return text
}

var ways = []struct {
	look      Look
	mark, tag string
}{{Struck, "~~", "s"}, {Bold, "**", "b"}, {Italic, "*", "i"}}

func isWord(r rune) bool {
	return r != utf8.RuneError && !unicode.IsSpace(r) && !unicode.IsPunct(r) && !unicode.IsSymbol(r)
}

// Link returns plain text as a cell that leads somewhere.
func Link(text, target string) string {
	var t Text
	t.Add(text, Style{Link: target})
	return t.Cell()
}

// Image returns a picture as Markdown, or "" for one with no description.
func Image(description, name string) string {
	if description = markdown.OneLine(description); description == "" {
		return ""
	}
	return "![" + markdown.Inline(description) + "](" + markdown.Destination(name) + ")"
}
