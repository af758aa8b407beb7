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

// Object is a request's body, or a part of it that options may reach into.
type Object map[string]any

// Within returns the object under name, which it adds if need be.
func (o Object) Within(name string) Object {
	inner, isObject := o[name].(Object)
	if !isObject {
		inner = Object{}
		if given, isJSON := o[name].(wire.JSON); isJSON {
			for _, one := range membersOf(given) {
				inner[one.name] = one.value
			}
		}
		o[name] = inner
	}
	return inner
}

// Set applies an option: null removes a member, and an object adds to an Object.
func (o Object) Set(name string, value wire.JSON) {
	inner, isObject := o[name].(Object)
	switch {
	case value.Kind() == 'n':
		delete(o, name)
	case value.Kind() == '{' && isObject:
		for _, one := range membersOf(value) {
			inner.Set(one.name, one.value)
		}
	default:
		o[name] = value
	}
}
