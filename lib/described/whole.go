package described

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"kumi/lib/tool"
)

// pair is the kind of a NAME=VALUE whose VALUE is a tool.Text.
const pair tool.Kind = "pair"

// Whole returns a tool for every command of a program, with all its flags and arguments. It is for a caller
// who could run the program anyway. A tool that is also Offered has the same name, and takes all that it takes there.
func Whole(program *tool.Description) (tools []*Tool) {
	for _, command := range program.Commands {
		holdsOthers := slices.ContainsFunc(program.Commands, func(other tool.DescribedCommand) bool {
			return strings.HasPrefix(other.Name, command.Name+".")
		})
		if holdsOthers && command.Offer == nil { // by itself it is interactive, or a coprocess
			continue
		}
		offer := *cmp.Or(command.Offer, &tool.DescribedOffer{})
		declared := offer.Parameters
		offer.Parameters, offer.Stdin = nil, cmp.Or(offer.Stdin, "the program's stdin, which is otherwise empty")
		for _, name := range slices.Sorted(maps.Keys(command.Schema.Properties)) {
			// The first two print something else than the envelope, and an argument could choose another command.
			if name == "events" || name == "rpc" || holdsOthers && command.Schema.Properties[name].Position != nil {
				continue
			}
			parameter := tool.Parameter{Name: name, Kind: kindByHelp(command, name), Required: slices.Contains(command.Schema.Required, name)}
			if at := slices.IndexFunc(declared, func(p tool.Parameter) bool { return p.Name == name }); at >= 0 {
				parameter.Kind = declared[at].Kind
			}
			offer.Parameters = append(offer.Parameters, parameter)
		}
		tools = append(tools, toolsOf(command, offer)...)
	}
	return tools
}

// kindByHelp finds the values that may name a file, among those that no Offer declares.
func kindByHelp(command tool.DescribedCommand, name string) tool.Kind {
	property := command.Schema.Properties[name]
	mayNameFile := strings.Contains(property.Description, fileForm)
	for line := range strings.Lines(command.Description + "\n" + command.About) {
		mayNameFile = mayNameFile || property.Position != nil && strings.Contains(line, fileForm) && strings.Contains(line, property.Value)
	}
	switch {
	case !mayNameFile:
		return ""
	case property.Value == "JSON":
		return tool.Object
	case strings.Contains(property.Value, "="):
		return pair
	}
	return tool.Text
}
