package claude

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/wire"
)

var formats = []string{"date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"}

// enforceable returns schema in the subset that the APIs enforce, with its
// other rules moved into descriptions. It returns nil if the subset would forbid
// what the schema is after: an object with free keys, say, could only be empty.
func enforceable(schema wire.JSON) wire.JSON {
	given := membersOf(schema)
	if reference := given.get("$ref"); string(reference) == `"#"` {
		return nil
	}
	isObject := strings.Contains(string(given.get("type")), `"object"`)
	if isObject && needsFreeKeys(given) {
		return nil
	}
	var kept, told members
	shaped := false
	for _, one := range given {
		value := gjson.ParseBytes(one.value)
		switch one.name {
		case "$schema", "$id", "$comment":
			continue
		case "type", "enum", "const", "$ref":
			shaped = true
		case "anyOf", "oneOf":
			shaped, one = true, member{"anyOf", eachEnforceable(value.Array())}
		case "properties", "$defs", "definitions":
			one.value = allEnforceable(membersOf(one.value))
		case "items":
			one.value = enforceable(one.value)
		case "additionalProperties":
			if value.Type != gjson.False {
				return nil
			}
		case "allOf", "patternProperties", "prefixItems":
			return nil
		case "title", "description", "required", "pattern":
		default:
			if (one.name != "format" || !slices.Contains(formats, value.Str)) && (one.name != "minItems" || value.Num > 1) {
				told = append(told, one)
				continue
			}
		}
		if one.value == nil {
			return nil
		}
		kept = append(kept, one)
	}
	if !shaped {
		return nil
	}
	if isObject {
		kept = kept.with("additionalProperties", wire.JSON("false"))
	}
	if len(told) > 0 {
		kept = kept.with("description", wire.String(strings.TrimSpace(wire.Unquoted(kept.get("description"))+"\n"+string(told.encode()))))
	}
	if kept.get("$ref") != nil { // which takes no company
		kept = slices.DeleteFunc(kept, func(one member) bool { return !slices.Contains([]string{"$ref", "$defs", "definitions"}, one.name) })
	}
	return kept.encode()
}

func needsFreeKeys(object members) bool {
	properties := map[string]bool{}
	for _, one := range membersOf(object.get("properties")) {
		properties[one.name] = true
	}
	return len(properties) == 0 && string(object.get("additionalProperties")) != "false" ||
		slices.ContainsFunc(gjson.ParseBytes(object.get("required")).Array(), func(name gjson.Result) bool { return !properties[name.Str] })
}

func eachEnforceable(schemas []gjson.Result) wire.JSON {
	list := make([]wire.JSON, len(schemas))
	for i, schema := range schemas {
		if list[i] = enforceable(wire.JSON(schema.Raw)); list[i] == nil {
			return nil
		}
	}
	encoded, _ := wire.Encode(list) // each is valid
	return encoded
}

func allEnforceable(schemas members) wire.JSON {
	for i := range schemas {
		if schemas[i].value = enforceable(schemas[i].value); schemas[i].value == nil {
			return nil
		}
	}
	return schemas.encode()
}
