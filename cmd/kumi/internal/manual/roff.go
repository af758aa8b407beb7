package manual

import (
	"fmt"
	"strings"
	"unicode"
)

// roff is a page in the making.
type roff struct {
	strings.Builder
	// atHeading is set until something follows a heading, where a new paragraph would be an error.
	atHeading bool
}

func (r *roff) line(text string) {
	r.WriteString(strings.TrimRight(text, " ") + "\n")
	r.atHeading = strings.HasPrefix(text, ".SH") || strings.HasPrefix(text, ".SS")
}

// start gives the page no date, so that each build of a version writes the same. A hyphenated option would be a wrong one.
func (r *roff) start(title, source string) {
	r.line(fmt.Sprintf(`.TH %s 1 "" %s "kumi manual"`, quoted(strings.ToUpper(title)), quoted(source)))
	r.line(".nh")
	r.line(".ad l")
}

func (r *roff) section(name string) { r.line(".SH " + name) }

func (r *roff) newParagraph() {
	if !r.atHeading {
		r.line(".PP")
	}
}

func (r *roff) paragraph(text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	r.newParagraph()
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" {
			r.line(".PP")
		} else {
			r.line(prose(line))
		}
	}
}

// item takes a tag that is roff already.
func (r *roff) item(tag, text string) {
	r.line(".TP")
	r.line(tag)
	r.line(prose(text))
}

// examples lets a long one wrap, with its later lines indented.
func (r *roff) examples(examples []string) {
	if len(examples) == 0 {
		return
	}
	r.newParagraph()
	r.line(".RS 4")
	for _, example := range examples {
		r.line(".ti -2")
		r.line("$ " + literal(example))
	}
	r.line(".RE")
}

// escapes keep troff from obeying a character, or from drawing a finer one that a shell would not know.
var escapes = map[rune]string{'\\': `\e`, '-': `\-`, '\'': `\(aq`, '"': `\(dq`, '`': `\(ga`, '~': `\(ti`, '^': `\(ha`, '…': "..."}

func literal(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch escape, special := escapes[r]; {
		case special:
			escaped.WriteString(escape)
		case unicode.IsControl(r):
			escaped.WriteByte(' ')
		case r > unicode.MaxASCII:
			fmt.Fprintf(&escaped, `\[u%04X]`, r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// prose is literal for the start of a line, where a dot would begin a request.
func prose(text string) string {
	if text = literal(text); strings.HasPrefix(text, ".") {
		return `\&` + text
	}
	return text
}

func quoted(text string) string       { return `"` + literal(text) + `"` }
func bold(text string) string         { return `\fB` + literal(text) + `\fR` }
func placeholders(text string) string { return `\fI` + literal(strings.TrimSpace(text)) + `\fR` }
