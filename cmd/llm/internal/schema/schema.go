// Package schema holds an answer to a JSON Schema.
//
// Providers are asked to follow the schema, but many take only a part of the
// standard and some ignore it, so the check here is the one that counts.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/lib/fence"
	"kumi/lib/wire"
)

// Schema is ready to check answers, several at once if need be.
type Schema struct{ resolved *jsonschema.Resolved }

// Compile checks the schema itself. Nothing outside it is ever loaded for a $ref.
func Compile(encoded wire.JSON) (*Schema, error) {
	var parsed jsonschema.Schema
	err := json.Unmarshal(encoded, &parsed)
	if err == nil {
		err = usable(&parsed, encoded)
	}
	var resolved *jsonschema.Resolved
	if err == nil {
		resolved, err = parsed.Resolve(nil)
	}
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "the schema cannot be used: %w; mend it", err)
	}
	return &Schema{resolved}, nil
}

func usable(parsed *jsonschema.Schema, encoded wire.JSON) error {
	if parsed.Schema = ""; strings.Contains(gjson.GetBytes(encoded, "$schema").Str, "draft-0") {
		parsed.Schema = "http://json-schema.org/draft-07/schema#" // the library takes one spelling, and 4 and 6 are nearly its subsets
	}
	if members := len(gjson.ParseBytes(encoded).Map()); members > 0 && members == len(parsed.Extra) {
		return errors.New(`it has no keyword such as "type", so it may be an example and would allow anything`)
	}
	return checkTypes(parsed)
}

// checkTypes finds a misspelt type, which no answer could fit, before one is paid for.
func checkTypes(parsed *jsonschema.Schema) error {
	if parsed == nil {
		return nil
	}
	inner := slices.Concat([]*jsonschema.Schema{parsed.Items, parsed.AdditionalProperties}, parsed.PrefixItems, parsed.AnyOf, parsed.OneOf, parsed.AllOf)
	for _, named := range []map[string]*jsonschema.Schema{parsed.Properties, parsed.Defs, parsed.Definitions} {
		inner = slices.AppendSeq(inner, maps.Values(named))
	}
	for _, schema := range inner {
		if err := checkTypes(schema); err != nil {
			return err
		}
	}
	for _, kind := range slices.Concat(parsed.Types, strings.Fields(parsed.Type)) {
		if !slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean", "null"}, kind) {
			return fmt.Errorf("%.40q is no type", kind)
		}
	}
	return nil
}

// Check returns the JSON of an answer on one line, if it fits the schema.
func (s *Schema) Check(answer string) (string, error) {
	encoded := wire.JSON(answer)
	if code, found := fence.First(answer); found && !encoded.IsValid() {
		encoded = wire.JSON(code)
	}
	var value any
	// Compact also refuses a repeated name, of which only the last would be checked.
	if !encoded.IsValid() || encoded.Compact() != nil || json.Unmarshal(encoded, &value) != nil {
		return "", errors.New("the answer is not JSON")
	}
	if err := s.resolved.Validate(value); err != nil {
		return "", fmt.Errorf("the answer does not fit the schema: %.400s", innermost(err))
	}
	return string(encoded), nil
}

// innermost keeps the last of the places that the library names on its way down.
func innermost(err error) string {
	text := strings.Join(strings.Fields(err.Error()), " ")
	if last := strings.LastIndex(text, "validating "); last >= 0 && !strings.Contains(text, "Of: ") {
		text = text[last+len("validating "):]
	}
	return strings.TrimPrefix(strings.ReplaceAll(text, "/properties/", "."), "root: ")
}
