package request

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/wire"
)

// Tools reads a file of tools: a JSON list, or one object after another. Each
// may be in kumi's form, OpenAI's, Anthropic's or MCP's.
func Tools(path string) ([]wire.ToolSpec, error) {
	text, err := input.File(path)
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "--tools: %w", err)
	}
	var tools []wire.ToolSpec
	for decoder := jsontext.NewDecoder(strings.NewReader(text)); ; {
		value, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) && len(tools) > 0 {
			return tools, nil
		}
		if err != nil {
			return nil, exit.Errorf(exit.Usage, "%s is not a JSON list of tools: %w", path, err)
		}
		for _, tool := range gjson.ParseBytes(value).Array() {
			spec := specOf(tool)
			if spec.Name == "" {
				return nil, exit.Errorf(exit.Usage, "%s: tool %d has no name; give each a name, a description and parameters", path, len(tools)+1)
			}
			tools = append(tools, spec)
		}
	}
}

func specOf(tool gjson.Result) wire.ToolSpec {
	if function := tool.Get("function"); function.IsObject() {
		tool = function
	}
	spec := wire.ToolSpec{Name: tool.Get("name").Str, Description: tool.Get("description").Str}
	for _, name := range []string{"parameters", "input_schema", "inputSchema"} {
		if schema := tool.Get(name); schema.IsObject() {
			spec.Parameters = wire.JSON(schema.Raw)
		}
	}
	return spec
}
