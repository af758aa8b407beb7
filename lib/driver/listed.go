package driver

import "kumi/lib/wire"

// Listed makes a list of a lone string: the param stop may be either, and most APIs take only a list.
func Listed(value wire.JSON) wire.JSON {
	if value.Kind() != '"' {
		return value
	}
	return wire.JSON("[" + string(value) + "]")
}
