// Package records reads lines, JSON Lines or CSV, and writes each record back with its answer.
//
// What was read is written as the bytes that it was, and never from parsed
// values: so numbers, quoting and the order of members cannot change.
package records

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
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

	text          string
	names, values []string
	cells         []cell
}

var errNotUTF8 = errors.New("it is not in UTF-8; save the input as UTF-8, or convert it with iconv -t utf-8")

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

// Original returns what a record was before a run with this layout added its
// fields, and whether that run failed on it. It is nil for any other record.
func (l Layout) Original(r *Record) (original *Record, failed bool) {
	added := l.added()
	own := len(r.names) - len(added)
	if own < 1 || !slices.Equal(r.names[own:], added) {
		return nil, false
	}
	original = &Record{Line: r.Line, names: r.names[:own], values: r.values[:own], cells: r.cells}
	for name := range gjson.Parse(r.text).ForEach {
		if name.Str == added[0] {
			original.text = strings.TrimSuffix(strings.TrimSpace(r.text[:name.Index]), ",") + "}"
		}
	}
	last := len(r.values) - 1
	return original, r.values[last] != "" && strings.Join(r.values[own:last], "") == ""
}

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

// added returns the names of the fields that a record gains.
func (l Layout) added() []string {
	if l.Properties == nil {
		return []string{l.Field, "error"}
	}
	return append(slices.Clone(l.Properties), "error")
}

// rename gives a number to each of added that is taken, and says so.
func (l Layout) rename(added, taken []string) {
	var changes []string
	for i, original := range l.added() {
		was := added[i]
		isTaken := func(name string) bool { return strings.EqualFold(name, added[i]) }
		for n := 2; slices.ContainsFunc(taken, isTaken) || slices.ContainsFunc(added[:i], isTaken); n++ {
			added[i] = original + "_" + strconv.Itoa(n)
		}
		if added[i] != was {
			changes = append(changes, fmt.Sprintf("%s is added as %s", original, added[i]))
		}
	}
	if changes != nil {
		l.Warn("%s, to overwrite no field", strings.Join(changes, " and "))
	}
}

// values returns what goes into each added field. What is not there is null.
func (l Layout) values(answer string, failure error) []gjson.Result {
	values := make([]gjson.Result, max(1, len(l.Properties))+1)
	switch {
	case failure != nil:
		values[len(values)-1] = gjson.Result{Type: gjson.String, Str: failure.Error()}
	case answer == "":
	case l.Properties != nil:
		members := gjson.Parse(answer).Map()
		for i, name := range l.Properties {
			values[i] = members[name]
		}
	case l.IsJSON:
		values[0] = gjson.Parse(answer)
	default:
		values[0] = gjson.Result{Type: gjson.String, Str: answer}
	}
	return values
}
