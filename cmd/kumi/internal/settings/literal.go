package settings

import (
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tidwall/gjson"

	"kumi/lib/config"
)

// Literal spells a value as TOML, on one line.
func Literal(value any) string {
	var parts []string
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, config.Key{name}.String()+" = "+Literal(value[name]))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case []map[string]any:
		for _, element := range value {
			parts = append(parts, Literal(element))
		}
	case []any:
		for _, element := range value {
			parts = append(parts, Literal(element))
		}
	default:
		encoded, _ := toml.Marshal(map[string]any{"v": value}) // the value came from TOML or is text
		return strings.TrimSpace(strings.TrimPrefix(string(encoded), "v = "))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// fromJSON reads the tables that providers' docs show, so that one is not saved as text.
func fromJSON(typed string) (any, bool) {
	if !gjson.Valid(typed) {
		return nil, false
	}
	return tomlValue(gjson.Parse(typed)), true
}

func tomlValue(value gjson.Result) any {
	switch {
	case value.IsObject():
		table := map[string]any{}
		for name, member := range value.ForEach {
			table[name.Str] = tomlValue(member)
		}
		return table
	case value.IsArray():
		list := []any{}
		for _, element := range value.ForEach {
			list = append(list, tomlValue(element))
		}
		return list
	case value.Type == gjson.Number && value.Num == float64(value.Int()):
		return value.Int()
	default:
		return value.Value()
	}
}

func holdsNull(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), holdsNull)
	case []any:
		return slices.ContainsFunc(value, holdsNull)
	default:
		return value == nil
	}
}
