package tool

import (
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"
)

// onlyGroups marks, in Metadata, a command that does nothing but hold others.
const onlyGroups = "onlyGroups"

// Description is what --describe prints.
type Description struct {
	Name        string             `json:"name"`
	Version     string             `json:"version"`
	Description string             `json:"description"`
	Commands    []DescribedCommand `json:"commands"`
	// Groups are the commands that only hold others.
	Groups []DescribedCommand `json:"groups,omitempty"`
	// Suggests names the properties that the program has a Suggester for.
	Suggests []string `json:"suggests,omitempty"`
}

// DescribedCommand is one command, with all that its help says.
type DescribedCommand struct {
	// Name is the envelope's "tool".
	Name        string          `json:"name"`
	Command     []string        `json:"command"`
	Description string          `json:"description"`
	Schema      Schema          `json:"input_schema"`
	Offer       *DescribedOffer `json:"offer,omitzero"`
	Aliases     []string        `json:"aliases,omitempty"`
	// Arguments is the ArgsUsage.
	Arguments string `json:"arguments,omitzero"`
	// OptionsFirst says that an option after the first argument is an argument too.
	OptionsFirst bool     `json:"options_first,omitzero"`
	About        string   `json:"about,omitzero"`
	Examples     []string `json:"examples,omitempty"`
}

// Schema is the JSON Schema of a command's flags and arguments, or of one of them.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitzero"`
	Items       *Schema           `json:"items,omitzero"`
	Properties  map[string]Schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
	// A property is a flag or else has a position among the arguments.
	Flag     string `json:"x-flag,omitzero"`
	Position *int   `json:"x-position,omitzero"`
	Short    string `json:"x-short,omitzero"`
	// Value is what stands for the value in help, such as FILE.
	Value string `json:"x-value,omitzero"`
}

func describe(root *cli.Command) error {
	description := Description{Name: root.Name, Version: root.Version, Description: root.Usage, Suggests: slices.Sorted(maps.Keys(suggesters))}
	if err := description.add(root, nil, nil); err != nil {
		return err
	}
	return PrintJSON(root.Writer, description)
}

// add describes cmd and the commands below it.
func (d *Description) add(cmd *cli.Command, path []string, inherited []cli.Flag) (err error) {
	path = append(slices.Clip(path), cmd.Name)
	described := DescribedCommand{
		Name: strings.Join(path, "."), Command: path, Description: cmd.Usage, Schema: schemaOf(cmd, inherited),
		Aliases: cmd.Aliases, Arguments: cmd.ArgsUsage, OptionsFirst: cmd.StopOnNthArg != nil,
	}
	described.About, described.Examples = aboutAndExamples(cmd)
	if described.Offer, err = offerOf(cmd, described.Schema); err != nil {
		return err
	}
	if cmd.Metadata[onlyGroups] == nil {
		d.Commands = append(d.Commands, described)
	} else {
		d.Groups = append(d.Groups, described)
	}
	for _, flag := range cmd.VisibleFlags() {
		if local, ok := flag.(cli.LocalFlag); ok && !local.IsLocal() {
			inherited = append(slices.Clip(inherited), flag)
		}
	}
	for _, sub := range cmd.VisibleCommands() {
		if err := d.add(sub, path, inherited); err != nil {
			return err
		}
	}
	return nil
}

func schemaOf(cmd *cli.Command, inherited []cli.Flag) Schema {
	object := Schema{Type: "object", Properties: map[string]Schema{}}
	for _, flag := range append(cmd.VisibleFlags(), inherited...) {
		name := flag.Names()[0]
		if name == "help" || name == "version" || name == "describe" || name == "json" {
			continue
		}
		property := Schema{
			Type:        flag.(cli.SchemaTyper).SchemaType(),
			Description: strings.ReplaceAll(flag.(cli.DocGenerationFlag).GetUsage(), "`", ""),
			Flag:        "--" + name,
		}
		property.Short, property.Value = spelling(flag)
		if property.Type == "array" {
			property.Items = &Schema{Type: flag.(cli.SchemaItemsTyper).SchemaItemsType()}
		}
		object.Properties[name] = property
	}
	for position, argument := range argumentsOf(cmd) {
		name, _, _ := strings.Cut(strings.ToLower(argument.name), "|")
		property := Schema{Type: "string", Position: &position, Value: argument.name}
		if argument.repeated {
			property.Type, property.Items = "array", &Schema{Type: "string"}
		}
		object.Properties[name] = property
		if !argument.optional {
			object.Required = append(object.Required, name)
		}
	}
	return object
}
