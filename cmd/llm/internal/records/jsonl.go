package records

import (
	"cmp"
	"errors"
	"io"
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
}

func openJSONL(source *source, layout Layout) (Table, error) {
	j := &jsonl{lines: lines{source, layout}, added: layout.added()}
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
		seen++
		missing = slices.DeleteFunc(missing, func(name string) bool {
			_, found := record.Field(name)
			return found
		})
		names = slices.Compact(slices.Sorted(slices.Values(append(names, record.names...))))
	}
	return j, nil
}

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
	return record, nil
}

func (j *jsonl) Append(out []byte, record *Record, answer string, failure error) []byte {
	if record.Blank {
		return append(out, '\n')
	}
	names := record.names
	if record.Fault != nil {
		out, names = wire.AppendString(append(out, `{"input":`...), record.text), []string{"input"}
	} else {
		out = append(out, strings.TrimSuffix(strings.TrimSpace(record.text), "}")...)
	}
	j.layout.rename(j.added, names)
	for i, value := range j.layout.values(answer, failure) {
		if i > 0 || len(names) > 0 {
			out = append(out, ',')
		}
		if out = append(wire.AppendString(out, j.added[i]), ':'); value.Type == gjson.String {
			out = wire.AppendString(out, value.Str)
		} else {
			out = append(out, cmp.Or(value.Raw, "null")...)
		}
	}
	return append(out, "}\n"...)
}
