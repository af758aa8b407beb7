package tool

import (
	"strings"

	"github.com/urfave/cli/v3"
)

// onlyGroups marks, in Metadata, a command that does nothing but hold others.
const onlyGroups = "onlyGroups"

type description struct {
	Name        string             `json:"name"`
	Version     string             `json:"version"`
	Description string             `json:"description"`
	Commands    []describedCommand `json:"commands"`
}

type describedCommand struct {
	// Name is the envelope's "tool".
	Name        string   `json:"name"`
	Command     []string `json:"command"`
	Description string   `json:"description"`
	Schema      schema   `json:"input_schema"`
}

type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitzero"`
	Items       *schema           `json:"items,omitzero"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
	// A property is a flag or else has a position among the arguments.
	Flag     string `json:"x-flag,omitzero"`
	Position *int   `json:"x-position,omitzero"`
}

func describe(root *cli.Command) error {
	return PrintJSON(root.Writer, description{root.Name, root.Version, root.Usage, describeTree(root, nil, nil)})
}

func describeTree(cmd *cli.Command, path []string, inherited []cli.Flag) []describedCommand {
	path = append(path[:len(path):len(path)], cmd.Name)
	var commands []describedCommand
	if cmd.Metadata[onlyGroups] == nil {
		commands = append(commands, describedCommand{strings.Join(path, "."), path, cmd.Usage, schemaOf(cmd, inherited)})
	}
	for _, flag := range cmd.VisibleFlags() {
		if local, ok := flag.(cli.LocalFlag); ok && !local.IsLocal() {
			inherited = append(inherited[:len(inherited):len(inherited)], flag)
		}
	}
	for _, sub := range cmd.VisibleCommands() {
		commands = append(commands, describeTree(sub, path, inherited)...)
	}
	return commands
}

func schemaOf(cmd *cli.Command, inherited []cli.Flag) schema {
	object := schema{Type: "object", Properties: map[string]schema{}}
	for _, flag := range append(cmd.VisibleFlags(), inherited...) {
		name := flag.Names()[0]
		if name == "help" || name == "version" || name == "describe" || name == "json" {
			continue
		}
		property := schema{
			Type:        flag.(cli.SchemaTyper).SchemaType(),
			Description: strings.ReplaceAll(flag.(cli.DocGenerationFlag).GetUsage(), "`", ""),
			Flag:        "--" + name,
		}
		if property.Type == "array" {
			property.Items = &schema{Type: flag.(cli.SchemaItemsTyper).SchemaItemsType()}
		}
		object.Properties[name] = property
	}
	for position, argument := range argumentsOf(cmd) {
		name, property := strings.ToLower(argument.name), schema{Type: "string", Position: &position}
		if argument.repeated {
			property.Type, property.Items = "array", &schema{Type: "string"}
		}
		object.Properties[name] = property
		if !argument.optional {
			object.Required = append(object.Required, name)
		}
	}
	return object
}
