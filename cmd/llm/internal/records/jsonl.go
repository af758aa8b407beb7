package records

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

// lookAhead is how many records may lack a field before its name counts as a mistake.
const lookAhead = 1000

type jsonl struct {
	lines
	ahead []*Record
	added []string
	// inPlace is set if the input has the added fields already, and clashed once an object has needed other names.
	inPlace, clashed bool
}

func openJSONL(source *source, layout Layout) (Table, error) {
	j := &jsonl{lines: lines{source, layout}}
	missing := slices.Clone(layout.Needs)
	var names []string
	for seen := 0; seen == 0 || len(missing) > 0; {
		record, err := j.read()
		switch {
		case errors.Is(err, io.EOF) && seen == 0:
			return j, nil
		case errors.Is(err, io.EOF), seen == lookAhead:
			return nil, noSuchField(missing[0], "member", names)
		case err != nil:
			return nil, err
		}
		if j.ahead = append(j.ahead, record); record.Blank {
			continue
		}
		if text := strings.TrimSpace(record.text); seen == 0 && (text == "{" || text[0] == '[') {
			return nil, exit.Errorf(exit.Usage, "line %d is not one JSON object; make JSON Lines with jq -c . or, from an array, jq -c '.[]'", record.Line)
		}
		if seen++; seen == 1 {
			j.chooseNames(record)
		}
		missing = slices.DeleteFunc(missing, func(name string) bool {
			_, found := record.Field(name)
			return found
		})
		names = slices.Compact(slices.Sorted(slices.Values(append(names, record.names...))))
	}
	return j, nil
}

func (j *jsonl) Added() []string { return j.added }

func (j *jsonl) Next() (record *Record, err error) {
	if len(j.ahead) == 0 {
		return j.read()
	}
	record, j.ahead = j.ahead[0], j.ahead[1:]
	return record, nil
}

func (j *jsonl) read() (*Record, error) {
	record, err := j.lines.Next()
	if err != nil || record.Blank || record.Fault != nil {
		return record, err
	}
	// Decode goes first, as it has a limit on depth.
	if err := wire.Decode([]byte(record.text), new(struct{})); err != nil || !gjson.Parse(record.text).IsObject() {
		record.Fault = errors.New(cmp.Or(err, errors.New("it is null")).Error() + "; write one object a line")
		return record, nil
	}
	for name, value := range gjson.Parse(record.text).ForEach {
		record.names, record.values = append(record.names, name.Str), append(record.values, textOf(value))
	}
	j.setOwnAside(record)
	return record, nil
}

func (j *jsonl) chooseNames(first *Record) {
	if j.added = j.layout.own(first.names); j.added == nil {
		j.added = j.layout.choose(slices.AppendSeq(slices.Clone(first.names), maps.Keys(j.layout.Taken)))
	} else {
		j.inPlace = true
		j.setOwnAside(first)
	}
}

// setOwnAside makes an object what it was before this job added to it.
func (j *jsonl) setOwnAside(r *Record) {
	first := len(r.names) - len(j.added)
	if !j.inPlace || first < 0 || !slices.Equal(r.names[first:], j.added) {
		return
	}
	r.ownText, r.Answered = r.text, strings.Join(r.values[first:len(r.values)-1], "") != ""
	r.names, r.values = r.names[:first], r.values[:first]
	for name := range gjson.Parse(r.ownText).ForEach {
		if name.Str == j.added[0] {
			r.text = strings.TrimSuffix(strings.TrimSpace(r.ownText[:name.Index]), ",") + "}"
		}
	}
}

// namesFor departs from the names of all other objects only for one that has such a member, and was not seen in time.
func (j *jsonl) namesFor(line int, taken []string) []string {
	if !slices.ContainsFunc(taken, func(name string) bool { return slices.Contains(j.added, name) }) {
		return j.added
	}
	added := j.layout.free(taken)
	if !j.clashed {
		j.clashed = true
		j.layout.Warn("line %d and any like it gain %s, to overwrite no field; for the same names throughout, give the input as < FILE", line, strings.Join(added, ", "))
	}
	return added
}

func (j *jsonl) Append(out []byte, record *Record, answer string, failure error) []byte {
	if record.Blank {
		return append(out, '\n')
	}
	if record.Answered {
		return append(append(out, record.ownText...), '\n')
	}
	names := record.names
	if record.Fault != nil {
		out, names = wire.AppendString(append(out, `{"input":`...), record.text), []string{"input"}
	} else {
		out = append(out, strings.TrimSuffix(strings.TrimSpace(record.text), "}")...)
	}
	added := j.namesFor(record.Line, names)
	for i, value := range j.layout.values(answer, failure) {
		if i > 0 || len(names) > 0 {
			out = append(out, ',')
		}
		if out = append(wire.AppendString(out, added[i]), ':'); value.Type == gjson.String {
			out = wire.AppendString(out, value.Str)
		} else {
			out = append(out, cmp.Or(value.Raw, "null")...)
		}
	}
	return append(out, "}\n"...)
}
