package driver

import "kumi/lib/wire"

// Object is a JSON object that is being put together for an API.
type Object map[string]any

// Set gives a member the value of a param. null removes it.
func (o Object) Set(name string, value wire.JSON) {
	if o[name] = value; value.Kind() == 'n' {
		delete(o, name)
	}
}

// Given returns the JSON that Set gave a member, or "".
func (o Object) Given(name string) string {
	value, _ := o[name].(wire.JSON)
	return string(value)
}

// Encode returns the object as a request's body, which for a nil one is nil.
func (o Object) Encode() ([]byte, error) {
	if o == nil {
		return nil, nil
	}
	return wire.Encode(o)
}

// Listed makes a list of a lone string: the param stop may be either, and most APIs take only a list.
func Listed(value wire.JSON) wire.JSON {
	if value.Kind() != '"' {
		return value
	}
	return wire.JSON("[" + string(value) + "]")
}
