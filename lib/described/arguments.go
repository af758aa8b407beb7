package described

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/tool"
	"kumi/lib/wire"
)

// maxValue is below the 128 KB that Linux allows for one argument.
const maxValue = 120 << 10

// CommandLine is a call, as its program is to get it.
type CommandLine struct {
	Words []string
	Stdin string
}

// Variable is what the program's environment needs, so that it takes no text for the name of a file.
const Variable = tool.LiteralVariable + "=1"

// Check may refuse the values of a parameter, which are none if it was not given.
type Check func(parameter tool.Parameter, values []string) error

// CommandLine joins each flag to its value and puts the arguments after --, so that no value is read as an option.
func (t *Tool) CommandLine(arguments []byte, check Check) (line CommandLine, err error) {
	given, err := t.decode(arguments)
	if err != nil {
		return line, err
	}
	if line.Words = append(slices.Clone(t.Command), "--json"); t.flag != "" {
		line.Words = append(line.Words, t.flag)
	}
	if value := given[Stdin]; value != nil && t.stdin != "" {
		if line.Stdin, err = scalar(gjson.ParseBytes(value), "string"); err != nil {
			return line, fmt.Errorf("%s %w", Stdin, err)
		}
		if flag := t.Schema.Properties[Stdin].Flag; flag != "" { // without it the program would not read the text
			line.Words = append(line.Words, flag)
		}
	}
	positions := map[int][]string{}
	for _, parameter := range t.Parameters {
		property := t.property(parameter)
		values, err := valuesOf(given[parameter.Name], property, parameter)
		if err == nil && check != nil {
			err = check(parameter, values)
		}
		if err != nil {
			return line, err
		}
		if property.Position == nil {
			for _, value := range values {
				line.Words = append(line.Words, property.Flag+"="+value)
			}
		} else if len(values) > 0 {
			positions[*property.Position] = values
		}
	}
	line.Words = append(line.Words, "--")
	for position := range len(positions) {
		if positions[position] == nil {
			return line, fmt.Errorf("%s is missing, and a later argument would take its place; give it too", t.argumentAt(position))
		}
		line.Words = append(line.Words, positions[position]...)
	}
	return line, nil
}

// decode takes null for absent, since some APIs make a model give every property.
func (t *Tool) decode(arguments []byte) (given map[string]wire.JSON, err error) {
	if len(arguments) > 0 {
		if err := wire.Decode(arguments, &given); err != nil {
			return nil, fmt.Errorf("cannot read the arguments: %w", err)
		}
	}
	maps.DeleteFunc(given, func(_ string, value wire.JSON) bool { return string(value) == "null" })
	var known []string
	for _, parameter := range t.Parameters {
		known = append(known, parameter.Name)
	}
	if t.stdin != "" {
		known = append(known, Stdin)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no argument %.60q; it takes %s", name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	return given, nil
}

func (t *Tool) argumentAt(position int) string {
	for name, property := range t.Schema.Properties {
		if property.Position != nil && *property.Position == position {
			return name
		}
	}
	return "an argument"
}

func valuesOf(value wire.JSON, property tool.Schema, parameter tool.Parameter) (values []string, err error) {
	// Array makes a list of one value, which models often give for a list.
	items, itemType := gjson.ParseBytes(value).Array(), property.Type
	if property.Items != nil {
		itemType = property.Items.Type
	} else if value != nil {
		items = []gjson.Result{gjson.ParseBytes(value)}
	}
	for _, item := range items {
		if item.IsObject() && parameter.Kind == tool.Object {
			item = gjson.Result{Type: gjson.String, Str: item.Raw}
		}
		text, err := scalar(item, itemType)
		if err == nil {
			err = checkValue(text, parameter.Kind)
		}
		if err != nil {
			return nil, fmt.Errorf("%s %w", parameter.Name, err)
		}
		values = append(values, text)
	}
	if parameter.Required && strings.TrimSpace(strings.Join(values, "")) == "" {
		return nil, fmt.Errorf("%s is missing or empty; give it", parameter.Name)
	}
	return values, nil
}

func scalar(value gjson.Result, wanted string) (string, error) {
	switch {
	case wanted == "string" && value.Type == gjson.String:
		return value.Str, nil
	case wanted == "boolean" && value.IsBool(), wanted == "number" && value.Type == gjson.Number:
		return value.Raw, nil
	case wanted == "integer" && value.Type == gjson.Number && !strings.ContainsAny(value.Raw, ".eE"):
		return value.Raw, nil
	case wanted == "integer" && value.Type == gjson.Number && value.Num == math.Trunc(value.Num): // as 3.0
		return strconv.FormatFloat(value.Num, 'f', -1, 64), nil
	}
	return "", fmt.Errorf("must be of the type %s, which %.60s is not", wanted, value.Raw)
}

// checkValue refuses what no command line can hold, and a file's name in the place of JSON.
func checkValue(value string, kind tool.Kind) error {
	switch {
	case strings.ContainsRune(value, 0):
		return errors.New("has a NUL character; take it out")
	case len(value) > maxValue:
		return fmt.Errorf("is over the limit of %d KB; shorten it, or give it as stdin if the tool takes that", maxValue>>10)
	case kind == tool.Object && (!strings.HasPrefix(strings.TrimSpace(value), "{") || !gjson.Valid(value)):
		return errors.New("is no JSON object; give the JSON itself")
	}
	return nil
}
