package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"kumi/lib/described"
	"kumi/lib/tool"
)

// wholeTools returns a tool for every command of a program, with all its flags and arguments. It is for a caller
// who could run the program anyway. A tool that is also Offered has the same name, and takes all that it takes there.
func wholeTools(program *tool.Description) (tools []*described.Tool) {
	for _, command := range program.Commands {
		holdsOthers := slices.ContainsFunc(program.Commands, func(other tool.DescribedCommand) bool {
			return strings.HasPrefix(other.Name, command.Name+".")
		})
		if holdsOthers && command.Offer == nil { // by itself it is interactive, or a coprocess
			continue
		}
		offer := *cmp.Or(command.Offer, &tool.DescribedOffer{})
		declared := offer.Parameters
		offer.Parameters, offer.Stdin = nil, cmp.Or(offer.Stdin, command.Schema.Properties[described.Stdin].Description, "the program's stdin, which is otherwise empty")
		for _, name := range slices.Sorted(maps.Keys(command.Schema.Properties)) {
			property := command.Schema.Properties[name]
			// The first two print something else than the envelope, and an argument could choose another command.
			if name == "events" || name == "rpc" || name == described.Stdin || holdsOthers && property.Position != nil {
				continue
			}
			parameter := tool.Parameter{Name: name, Required: slices.Contains(command.Schema.Required, name)}
			if at := slices.IndexFunc(declared, func(p tool.Parameter) bool { return p.Name == name }); at >= 0 {
				parameter.Kind = declared[at].Kind
			} else if property.Value == "JSON" {
				parameter.Kind = tool.Object
			}
			offer.Parameters = append(offer.Parameters, parameter)
		}
		command.Offer = &offer
		tools = append(tools, described.Offered(command)...)
	}
	return tools
}
