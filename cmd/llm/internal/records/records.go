// Package records reads lines, JSON Lines or CSV, and writes each record back with its answer.
//
// What was read is written as the bytes that it was, and never from parsed
// values: so numbers, quoting and the order of members cannot change.
package records

import (
	"errors"
	"io"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

// Format is a kind of input.
type Format int

// The formats.
const (
	Lines Format = iota
	JSONL
	CSV
)

// Layout says what is read from each record, and what is added to it.
type Layout struct {
	Format Format
	// Needs lists the fields that the input must have.
	Needs []string
	// Properties names the members of an answer that become fields. With none, the answer is the one field Field.
	Properties []string
	Field      string
	// Open is set if an answer may have other members, which then go into one more field.
	Open bool
	// Taken holds names that some object of the input is known to have.
	Taken map[string]bool
	// Wrote, if set, reports whether a failed run of the same job added fields of these names.
	Wrote func(names []string) bool
	// IsJSON is set if answers are JSON on one line, and not text.
	IsJSON bool
	// Warn tells the user of a guess about the input.
	Warn func(format string, args ...any)
}

// Table is an input and its output. One goroutine may call Next while another calls Append.
type Table interface {
	// Next ends with io.EOF. After any other error, the rest of the input cannot be trusted.
	Next() (*Record, error)
	// Head is what is written before the first record.
	Head() []byte
	// Added returns the names of the fields that a record gains.
	Added() []string
	// Append writes a record with its answer, or else with why it has none.
	Append(out []byte, record *Record, answer string, failure error) []byte
	// Encoding is what the output must be turned into, if not plain UTF-8.
	Encoding() encoding.Encoding
}

// Open reads as much of r as shows that it has the fields that are needed. It returns io.EOF for a CSV with no header.
func Open(r io.Reader, layout Layout) (Table, error) {
	switch layout.Format {
	case CSV:
		return openCSV(newSource(r, true), layout)
	case JSONL:
		return openJSONL(newSource(r, false), layout)
	}
	if len(layout.Needs) > 0 {
		return nil, exit.Errorf(exit.Usage, "{{%s}} has no value; a line is {{input}}, fields need --csv or --jsonl, and --var %[1]s=VALUE gives one for all", layout.Needs[0])
	}
	return &lines{newSource(r, false), layout}, nil
}

// Record is one line, object or row.
type Record struct {
	// Line is where it starts.
	Line int
	// Blank is set if it holds nothing, and Fault if it cannot be read.
	Blank bool
	Fault error
	// Answered is set if it is from this job's own output and has its answer, with which Append writes it back.
	Answered bool

	// These leave out the fields that this job added, which are in ownCells or ownText.
	text          string
	names, values []string
	cells         []cell
	ownCells      []cell
	ownText       string
}

var errNotUTF8 = errors.New(`it is not in UTF-8; save it as UTF-8 ("CSV UTF-8" in a spreadsheet), or convert it, as with iconv -f cp1252 -t utf-8`)

// Field returns the value of a field. In JSON, a.b is also the member b of a.
func (r *Record) Field(name string) (string, bool) {
	if found := matches(r.names, name); len(found) == 1 {
		return r.values[found[0]], true
	}
	if r.names == nil || !strings.Contains(name, ".") {
		return "", false
	}
	value := gjson.Get(r.text, strings.ReplaceAll(gjson.Escape(name), `\.`, "."))
	return textOf(value), value.Exists()
}

// Whole returns a line as it is, and a row as a JSON object.
func (r *Record) Whole() string {
	if r.cells == nil {
		return r.text
	}
	var members []string
	for i, name := range r.names {
		if name != "" || r.values[i] != "" {
			members = append(members, string(wire.String(name))+":"+string(wire.String(r.values[i])))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// Names returns the names of the fields.
func (r *Record) Names() []string { return r.names }

// matches returns where names has name: as written, or else in another case or spacing.
func matches(names []string, name string) (found []int) {
	for _, form := range []func(string) string{strings.TrimSpace, fold} {
		wanted := form(name)
		for i := range names {
			if form(names[i]) == wanted {
				found = append(found, i)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

func fold(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return unicode.IsSpace(r) || r == '_' || r == '-' }), " ")
}

func textOf(value gjson.Result) string {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return value.Str
	}
	return value.Raw
}

func noSuchField(name, kind string, names []string) error {
	return exit.Errorf(exit.Usage, "no %s fills {{%s}}; the %[1]ss are: %.600[3]s", kind, name, strings.Join(names, ", "))
}
