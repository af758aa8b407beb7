package records

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// added returns the names of the fields that a record gains, unless they are taken.
func (l Layout) added() []string {
	switch {
	case l.Properties == nil:
		return []string{l.Field, "error"}
	case l.Open:
		return append(slices.Clone(l.Properties), "extra", "error")
	}
	return append(slices.Clone(l.Properties), "error")
}

// own returns the last of names if this job added them. The names alone do not
// tell: they may hold the answers to another prompt, earlier in a pipeline.
func (l Layout) own(names []string) []string {
	first := len(names) - len(l.added())
	if first < 1 || l.Wrote == nil || !l.Wrote(names[first:]) {
		return nil
	}
	l.Warn("the input is this command's own output, so %s are filled in where there is no answer", strings.Join(names[first:], ", "))
	return names[first:]
}

// Note adds to Taken those of a record's names that an added field could get.
func (l Layout) Note(record *Record) {
	for _, added := range l.added() {
		for _, name := range record.names {
			if len(name) >= len(added) && strings.EqualFold(name[:len(added)], added) {
				l.Taken[name] = true
			}
		}
	}
}

// free returns the names to add, with a number for each that is taken.
func (l Layout) free(taken []string) []string {
	added := l.added()
	for i, original := range added {
		isTaken := func(name string) bool { return strings.EqualFold(name, added[i]) }
		for n := 2; slices.ContainsFunc(taken, isTaken) || slices.ContainsFunc(added[:i], isTaken); n++ {
			added[i] = original + "_" + strconv.Itoa(n)
		}
	}
	return added
}

// choose is free, and says what it changed.
func (l Layout) choose(taken []string) []string {
	added := l.free(taken)
	var changes []string
	for i, original := range l.added() {
		if added[i] != original {
			changes = append(changes, fmt.Sprintf("%s is added as %s", original, added[i]))
		}
	}
	if changes != nil {
		l.Warn("%s, to overwrite no field", strings.Join(changes, " and "))
	}
	return added
}

// values returns what goes into each added field. What is not there is null.
func (l Layout) values(answer string, failure error) []gjson.Result {
	values := make([]gjson.Result, len(l.added()))
	switch {
	case failure != nil:
		values[len(values)-1] = gjson.Result{Type: gjson.String, Str: failure.Error()}
	case answer == "":
	case l.Properties != nil && answer[0] == '{':
		var others []string
		for name, value := range gjson.Parse(answer).ForEach {
			if i := slices.Index(l.Properties, name.Str); i >= 0 {
				values[i] = value
			} else {
				others = append(others, name.Raw+":"+value.Raw)
			}
		}
		if others != nil {
			values[len(values)-2] = gjson.Parse("{" + strings.Join(others, ",") + "}")
		}
	case l.IsJSON:
		values[len(values)-2] = gjson.Parse(answer)
	default:
		values[0] = gjson.Result{Type: gjson.String, Str: answer}
	}
	return values
}
