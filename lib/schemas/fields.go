package schemas

import (
	"cmp"
	"slices"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

var types = map[string]string{
	"str": "string", "string": "string", "text": "string",
	"int": "integer", "integer": "integer",
	"float": "number", "number": "number",
	"bool": "boolean", "boolean": "boolean",
}

// fromFields reads `name, age int, label bug|billing|other: what it is about`.
// Fields that stand on lines of their own may have commas in their descriptions.
func fromFields(text string) (wire.JSON, error) {
	text = strings.ReplaceAll(text, "\r", "\n")
	var names, properties []string
	for line := range strings.Lines(text) {
		fields := strings.Split(line, ",")
		if head, _, described := strings.Cut(line, ":"); described && !strings.Contains(head, ",") && strings.Contains(text, "\n") {
			fields = []string{line}
		}
		for _, field := range fields {
			head, description, _ := strings.Cut(field, ":")
			words := strings.Fields(head)
			if len(words) == 0 {
				continue
			}
			bare, isList := strings.CutSuffix(words[0], "[]")
			name, kind := string(wire.String(bare)), strings.Join(words[1:], " ")
			if first, rest, _ := strings.Cut(description, ":"); kind == "" && strings.TrimSpace(first) != "" {
				if _, isType := typeOf(strings.TrimSpace(first)); isType && !strings.Contains(strings.TrimSpace(first), " ") {
					kind, description = strings.TrimSpace(first), rest // age: int
				}
			}
			if description = strings.TrimSpace(description); isList {
				kind += "[]"
			}
			members, known := typeOf(cmp.Or(kind, "str"))
			if !known || strings.Contains(name, "|") || slices.Contains(names, name) {
				return nil, exit.Errorf(exit.Usage, "cannot read the field %.60q; give each a name of its own, then str, int, float, bool or a|b|c, with [] for a list", strings.TrimSpace(field))
			}
			if description != "" {
				members += `,"description":` + string(wire.String(description))
			}
			names, properties = append(names, name), append(properties, name+":{"+members+"}")
		}
	}
	if len(names) == 0 {
		return nil, exit.Errorf(exit.Usage, "the schema is empty; give a file, JSON, or fields such as 'name, age int'")
	}
	return wire.JSON(`{"type":"object","properties":{` + strings.Join(properties, ",") + `},"required":[` + strings.Join(names, ",") + `],"additionalProperties":false}`), nil
}

// typeOf returns the members of the schema for one kind of value.
func typeOf(kind string) (members string, known bool) {
	if element, isList := strings.CutSuffix(kind, "[]"); isList {
		members, known = typeOf(cmp.Or(strings.TrimSpace(element), "str"))
		return `"type":"array","items":{` + members + "}", known
	}
	if !strings.Contains(kind, "|") {
		name, known := types[strings.ToLower(kind)]
		return `"type":"` + name + `"`, known
	}
	choices := strings.Split(kind, "|")
	for i := range choices {
		choices[i] = strings.TrimSpace(choices[i])
	}
	listed, _ := wire.Encode(choices) // it holds only text
	return `"type":"string","enum":` + string(listed), !slices.Contains(choices, "")
}
