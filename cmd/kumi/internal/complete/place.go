package complete

import (
	"context"
	"maps"
	"slices"
	"strings"

	"kumi/cmd/kumi/internal/suite"
	"kumi/cmd/kumi/internal/tree"
	"kumi/lib/tool"
)

// place is where in a program's tree the words that are typed have led.
type place struct {
	program   *tool.Description
	command   *tree.Node
	arguments []string
	// awaited is the flag whose value comes next.
	awaited    string
	optionsEnd bool
}

func locate(program *tool.Description, typed []string) *place {
	p := &place{program: program, command: tree.Of(program)}
	for _, word := range typed {
		below := slices.IndexFunc(p.command.Below, func(n *tree.Node) bool { return n.Word() == word || slices.Contains(n.Aliases, word) })
		switch {
		case p.awaited != "":
			p.awaited = ""
		case word == "--" && !p.optionsEnd:
			p.optionsEnd = true
		case len(word) > 1 && word[0] == '-' && !p.optionsEnd:
			p.awaited = p.wantsValue(word)
		case below >= 0 && len(p.arguments) == 0:
			p.command = p.command.Below[below]
		default:
			p.arguments = append(p.arguments, word)
			p.optionsEnd = p.optionsEnd || p.command.OptionsFirst
		}
	}
	return p
}

// wantsValue returns the flag's name if it takes a value. Of short flags in one word, only the last can.
func (p *place) wantsValue(word string) string {
	isShort := !strings.HasPrefix(word, "--") && !strings.Contains(word, "=")
	for name, property := range p.command.Schema.Properties {
		if property.Type != "boolean" && (property.Flag == word || isShort && property.Short == "-"+word[len(word)-1:]) {
			return name
		}
	}
	return ""
}

func (p *place) complete(ctx context.Context, word string) answer {
	switch flag, value, joined := strings.Cut(word, "="); {
	case p.awaited != "":
		return p.values(ctx, p.awaited, word)
	case p.optionsEnd || !strings.HasPrefix(word, "-"):
	case joined:
		return p.values(ctx, p.wantsValue(flag), value).after(flag+"=", value)
	default:
		return answer{useWords, p.flags(word)}
	}
	if len(p.command.Below) > 0 && len(p.arguments) == 0 {
		return answer{useWords, p.commands()}
	}
	for name, property := range p.command.Schema.Properties {
		if at := property.Position; at != nil && (*at == len(p.arguments) || *at < len(p.arguments) && property.Type == "array") {
			return p.values(ctx, name, word)
		}
	}
	return answer{use: useWords}
}

func (p *place) flags(word string) (flags []tool.Suggestion) {
	for _, name := range slices.Sorted(maps.Keys(p.command.Schema.Properties)) {
		property := p.command.Schema.Properties[name]
		flags = append(flags, tool.Suggestion{Value: property.Flag, Note: property.Description})
		if word == property.Short {
			flags = append(flags, tool.Suggestion{Value: word, Note: property.Description})
		}
	}
	flags = append(flags, tool.Suggestion{Value: "--help", Note: "show help"}, tool.Suggestion{Value: "--json", Note: "print one JSON envelope"})
	if len(p.command.Command) == 1 {
		flags = append(flags, tool.Suggestion{Value: "--version", Note: "print the version"}, tool.Suggestion{Value: "--describe", Note: "print the commands as JSON Schema"})
	}
	return flags
}

func (p *place) commands() (commands []tool.Suggestion) {
	for _, below := range p.command.Below {
		commands = append(commands, tool.Suggestion{Value: below.Word(), Note: below.Description})
	}
	if p.command.Name == front {
		commands = append(commands, namesOf(append(suite.Programs(), suite.Plugins()...))...)
	}
	return commands
}

func namesOf(programs []suite.Tool) (names []tool.Suggestion) {
	for _, program := range programs {
		names = append(names, tool.Suggestion{Value: program.Name, Note: program.Description})
	}
	return names
}
