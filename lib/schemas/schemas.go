// Package schemas reads what --schema gives. It checks no answer, and so
// spares its users the start-up of a JSON Schema library.
package schemas

import (
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/wire"
)

// Read returns the schema that --schema gives: JSON, a file, or a list of fields.
func Read(value string) (wire.JSON, error) {
	text, source := strings.TrimSpace(value), "the schema"
	path := strings.TrimPrefix(text, "@")
	if info, err := os.Stat(path); err == nil && !info.IsDir() || path != text || looksLikePath(path) {
		if text, err = input.File(path); err != nil {
			return nil, exit.Errorf(exit.Usage, "--schema: %w", err)
		}
		source = path
	}
	return Parse(source, text)
}

// Parse returns the schema that text is: JSON, or a list of fields.
func Parse(source, text string) (wire.JSON, error) {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") && !strings.Contains(text, `":`) {
		return fromFields(text)
	}
	encoded := wire.JSON(text)
	if err := wire.Decode(encoded, new(map[string]wire.JSON)); err != nil {
		return nil, exit.Errorf(exit.Usage, "%s is no JSON Schema: %w", source, err)
	}
	// OpenAI's wrapper would pass for a schema that allows anything.
	for _, wrapper := range []string{"json_schema.schema", "schema"} {
		if inner := gjson.GetBytes(encoded, wrapper); inner.IsObject() {
			encoded = wire.JSON(inner.Raw)
		}
	}
	err := encoded.Compact()
	return encoded, err
}

// looksLikePath keeps a mistyped file from becoming the name of a field.
func looksLikePath(text string) bool {
	return !strings.ContainsAny(text, " ,|:{[\n") && strings.ContainsAny(text, "./")
}
