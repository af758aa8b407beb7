package claude

import (
	"kumi/lib/driver"
	"kumi/lib/wire"
)

// Within returns the object under name, which it adds if need be.
func Within(o driver.Object, name string) driver.Object {
	inner, isObject := o[name].(driver.Object)
	if !isObject {
		inner = driver.Object{}
		for _, one := range membersOf(wire.JSON(o.Given(name))) {
			inner[one.name] = one.value
		}
		o[name] = inner
	}
	return inner
}

// Merge is Set, but an object adds to one that the driver has begun.
func Merge(o driver.Object, name string, value wire.JSON) {
	inner, isObject := o[name].(driver.Object)
	if !isObject || value.Kind() != '{' {
		o.Set(name, value)
		return
	}
	for _, one := range membersOf(value) {
		Merge(inner, one.name, one.value)
	}
}
