package claude

import (
	"slices"

	"github.com/tidwall/gjson"

	"kumi/lib/wire"
)

// members is a JSON object in its own order, which for a schema is the order in which a model writes.
type members []member

type member struct {
	name  string
	value wire.JSON
}

// membersOf returns none for what is not an object.
func membersOf(object wire.JSON) (all members) {
	if object.Kind() == '{' {
		for name, value := range gjson.ParseBytes(object).ForEach {
			all = append(all, member{name.Str, wire.JSON(value.Raw)})
		}
	}
	return all
}

func (m members) get(name string) wire.JSON {
	if i := slices.IndexFunc(m, func(one member) bool { return one.name == name }); i >= 0 {
		return m[i].value
	}
	return nil
}

func (m members) with(name string, value wire.JSON) members {
	return append(slices.DeleteFunc(m, func(one member) bool { return one.name == name }), member{name, value})
}

func (m members) encode() wire.JSON {
	encoded := []byte{'{'}
	for i, one := range m {
		if i > 0 {
			encoded = append(encoded, ',')
		}
		encoded = append(append(wire.AppendString(encoded, one.name), ':'), one.value...)
	}
	return append(encoded, '}')
}
