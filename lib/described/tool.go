package described

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"kumi/lib/tool"
)

// Stdin is the property that becomes the program's stdin.
const Stdin = "stdin"

// Tool is a command that takes its arguments as JSON. Its Name is the one that it has in MCP.
type Tool struct {
	tool.DescribedCommand
	// Parameters are those that a caller may give.
	Parameters []tool.Parameter
	// stdin says what stdin is for, if a caller may give it.
	stdin string
	// flag is a variant's.
	flag string
}

// Offered returns the tools of a command's Offer, without their risky parameters.
func Offered(command tool.DescribedCommand) (tools []*Tool) {
	offer := command.Offer
	if offer == nil {
		return nil
	}
	variants := offer.Variants
	if len(variants) == 0 {
		// MCP allows the envelope's dots, but the APIs of OpenAI and Anthropic do not.
		variants = []tool.Variant{{Name: cmp.Or(offer.Name, Underscored(command.Name)), Description: command.Description}}
	}
	for _, variant := range variants {
		t := &Tool{DescribedCommand: command, stdin: offer.Stdin, flag: variant.Flag}
		t.Name, t.Description = variant.Name, variant.Description
		fixed, _, _ := strings.Cut(strings.TrimPrefix(variant.Flag, "--"), "=")
		for _, parameter := range offer.Parameters {
			if !parameter.Risky && parameter.Name != fixed && !slices.Contains(variant.Without, parameter.Name) {
				parameter.Required = parameter.Required || slices.Contains(variant.Requires, parameter.Name)
				t.Parameters = append(t.Parameters, parameter)
			}
		}
		tools = append(tools, t)
	}
	return tools
}

// Underscored spells a command's name as a tool's.
func Underscored(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || r == ' ' || r == '-' {
			return '_'
		}
		return r
	}, name)
}

// Matches reports whether glob fits the tool, or a command above it.
func (t *Tool) Matches(glob string) bool {
	for depth := range t.Command {
		if fits, _ := path.Match(glob, Underscored(strings.Join(t.Command[:depth+1], " "))); fits {
			return true
		}
	}
	fits, _ := path.Match(glob, t.Name)
	return fits
}

// Help returns the command's help, less the ways to give a value that only the command line has.
func (t *Tool) Help() string {
	lines := slices.DeleteFunc(strings.Split(t.About, "\n"), func(line string) bool { return strings.Contains(line, fileForm) })
	return strings.TrimSpace(withoutForms(t.Description + ".\n" + strings.Join(lines, "\n")))
}

// fileForm is how help says that a text may come from a file.
const fileForm = "@FILE"

func withoutForms(help string) string {
	for _, form := range []string{", or - for stdin", " or - for stdin", ", or from @FILE, or with - from stdin", ", @FILE or -", "; V may be @FILE", " or @FILE"} {
		help = strings.ReplaceAll(help, form, "")
	}
	return help
}

// InputSchema is the JSON Schema of a tool's arguments.
type InputSchema struct {
	Type       string                 `json:"type"`
	Properties map[string]tool.Schema `json:"properties"`
	Required   []string               `json:"required"`
	Additional bool                   `json:"additionalProperties"`
}

// InputSchema adds to each description the note for its kind.
func (t *Tool) InputSchema(notes map[tool.Kind]string) InputSchema {
	schema := InputSchema{Type: "object", Properties: map[string]tool.Schema{}, Required: []string{}}
	for _, parameter := range t.Parameters {
		property, note := t.property(parameter), notes[parameter.Kind]
		if parameter.Kind == tool.Object {
			note = "only a JSON object, written as a string"
		}
		description := strings.Trim(withoutForms(property.Description)+"; "+note, "; ")
		schema.Properties[parameter.Name] = tool.Schema{Type: property.Type, Items: property.Items, Description: description}
		if parameter.Required {
			schema.Required = append(schema.Required, parameter.Name)
		}
	}
	if t.stdin != "" {
		schema.Properties[Stdin] = tool.Schema{Type: "string", Description: t.stdin}
	}
	return schema
}

func (t *Tool) property(parameter tool.Parameter) tool.Schema {
	property := t.Schema.Properties[parameter.Name]
	if parameter.Kind == tool.Joined {
		property.Type, property.Items = "string", nil
	}
	return property
}
