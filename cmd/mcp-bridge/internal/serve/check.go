package serve

import (
	"errors"
	"fmt"
	"strings"

	"kumi/lib/described"
	"kumi/lib/source"
	"kumi/lib/tool"
	"kumi/lib/workspace"
)

// restrictions tell a client what checkIn will refuse.
var restrictions = map[tool.Kind]string{
	tool.Path:   "only a path in the workspace",
	tool.Source: "only a path in the workspace, a URL on the internet, or a data URI",
	tool.Name:   "only a name, and no path",
}

// checkIn refuses what the user could type, but a client may not mean.
func (t *Tool) checkIn(within workspace.Folder) described.Check {
	return func(parameter tool.Parameter, values []string) error {
		if len(values) == 0 && parameter.Kind == tool.Path && t.Schema.Properties[parameter.Name].Position != nil {
			return within.Unfit
		}
		for _, value := range values {
			if err := admit(value, parameter.Kind, within); err != nil {
				return fmt.Errorf("%s %w", parameter.Name, err)
			}
		}
		return nil
	}
}

func admit(value string, kind tool.Kind, within workspace.Folder) error {
	trimmed := strings.TrimSpace(value)
	switch kind {
	case "", tool.Joined, tool.Text, tool.Object:
	case tool.Path, tool.Source:
		if kind == tool.Source && source.IsURL(value) {
			break
		}
		err := within.Admit(value)
		if within.Unfit == nil && (value == "" || value == "-" || value != trimmed || source.IsURL(value)) {
			err = errors.New("it is not a path; name a file in the workspace")
		}
		if err != nil {
			return fmt.Errorf("%.200q is refused: %w", value, err)
		}
	case tool.Name:
		if strings.Contains(value, "/") || strings.HasPrefix(trimmed, ".") || strings.HasSuffix(trimmed, ".md") {
			return fmt.Errorf("%.60q is a path; give a name", value)
		}
	case tool.Model:
		if provider, _, _ := strings.Cut(trimmed, "/"); strings.EqualFold(provider, "local") {
			return fmt.Errorf("%.60q could download and run any weights; use the user's alias for a local model, or give no model", value)
		}
	default:
		return fmt.Errorf("is of the kind %s, which this mcp-bridge cannot check; the user must install kumi again", kind)
	}
	return nil
}
