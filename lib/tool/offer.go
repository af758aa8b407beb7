package tool

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"
)

// offered holds, in Metadata, a command's Offer.
const offered = "offered"

// Effect is the most that a command does with what its Offer takes.
type Effect string

// The effects.
const (
	// Reads leaves nothing behind but caches.
	Reads Effect = "reads"
	// Generates may cost money and make new files, and changes nothing that was there.
	Generates Effect = "generates"
	// Changes writes, deletes or runs something. The user must name such a tool.
	Changes Effect = "changes"
)

// Kind says what a program would make of a value, beyond taking it as it is.
type Kind string

// The kinds.
const (
	// Path is a file, a folder or a glob. An optional argument of this kind stands for the working directory when absent.
	Path Kind = "path"
	// Source is a Path, or a URL, which the program judges as it connects.
	Source Kind = "source"
	// Text would be read from a file if it started with @, were the program not told that it is Literal.
	Text Kind = "text"
	// Name would be taken for a file or folder if it looked like one.
	Name Kind = "name"
	// Object is JSON, for which a file may stand.
	Object Kind = "object"
	// Model may name weights to download, or a file of them.
	Model Kind = "model"
	// Joined is arguments that the program joins into one text.
	Joined Kind = "joined"
)

// Offer is what a command is as a tool for another program's model. It is closed: a command
// with no Offer is no tool, and a flag or argument that is not listed cannot be given.
type Offer struct {
	Effect Effect `json:"effect"`
	// Private marks what reads the user's own records, such as conversations. The user must name such a tool.
	Private bool `json:"private,omitzero"`
	// Online marks what may reach beyond this machine.
	Online bool `json:"online,omitzero"`
	// Stdin says what stdin is for. Without it, stdin is empty.
	Stdin string `json:"stdin,omitzero"`
	// Takes lists flags and arguments as NAME or NAME:KIND, with a ! after one that must be given.
	Takes string `json:"-"`
	// Risky lists, in the same way, those that go beyond Effect. The user must name each.
	Risky string `json:"-"`
	// Name is the tool's, where that is not the command's words joined by underscores.
	Name string `json:"name,omitzero"`
	// Variants makes several tools of the command, in place of one.
	Variants []Variant `json:"variants,omitempty"`
}

// Variant is a tool that always gives one flag the same value.
type Variant struct {
	Name string `json:"name"`
	// Flag is such as --mode=element.
	Flag string `json:"flag"`
	// Description takes the place of the command's.
	Description string `json:"description"`
	// Without lists what the Offer takes and this tool does not, and Requires what it must be given.
	Without  []string `json:"without,omitempty"`
	Requires []string `json:"requires,omitempty"`
}

// Metadata returns the Metadata of a command that makes this offer.
func (o Offer) Metadata() map[string]any { return map[string]any{offered: o} }

// DescribedOffer is an Offer as --describe prints it.
type DescribedOffer struct {
	Offer
	Parameters []Parameter `json:"parameters"`
}

// Parameter is a property of the command's schema that a tool takes.
type Parameter struct {
	Name     string `json:"name"`
	Kind     Kind   `json:"kind,omitzero"`
	Required bool   `json:"required,omitzero"`
	Risky    bool   `json:"risky,omitzero"`
}

// offerOf fails for an offer that does not fit its command, so that a flag which is renamed cannot lose its kind unnoticed.
func offerOf(cmd *cli.Command, schema Schema) (*DescribedOffer, error) {
	offer, found := cmd.Metadata[offered].(Offer)
	if !found {
		return nil, nil
	}
	described := &DescribedOffer{Offer: offer}
	plain := strings.Fields(offer.Takes)
	for i, word := range append(plain, strings.Fields(offer.Risky)...) {
		word, required := strings.CutSuffix(word, "!")
		name, kind, _ := strings.Cut(word, ":")
		property, exists := schema.Properties[name]
		switch {
		case !exists, !slices.Contains([]Kind{"", Path, Source, Text, Name, Object, Model, Joined}, Kind(kind)):
			return nil, fmt.Errorf("%s offers %s, which is none of its flags and arguments, or of no known kind", cmd.Name, word)
		case property.Position != nil && len(cmd.Commands) > 0:
			return nil, fmt.Errorf("%s offers the argument %s, whose value could choose another command", cmd.Name, name)
		}
		described.Parameters = append(described.Parameters, Parameter{name, Kind(kind), required || slices.Contains(schema.Required, name), i >= len(plain)})
	}
	return described, nil
}
