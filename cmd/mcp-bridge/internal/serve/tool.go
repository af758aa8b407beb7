package serve

import (
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kumi/lib/described"
	"kumi/lib/tool"
)

// Tool is a command that is offered.
type Tool struct{ *described.Tool }

func isRisky(parameter tool.Parameter) bool { return parameter.Risky }

// open lets clients give the parameter called name, and reports whether the offer has one.
func (t *Tool) open(name string) bool {
	at := slices.IndexFunc(t.Offer.Parameters, func(parameter tool.Parameter) bool { return parameter.Name == name })
	if at >= 0 && !slices.Contains(t.Parameters, t.Offer.Parameters[at]) {
		t.Parameters = append(t.Parameters, t.Offer.Parameters[at])
	}
	return at >= 0
}

// Effect is the most that a call can do.
func (t *Tool) Effect() tool.Effect {
	if slices.ContainsFunc(t.Parameters, isRisky) {
		return tool.Changes
	}
	return t.Offer.Effect
}

// Definition returns the tool as tools/list gives it.
func (t *Tool) Definition() *mcp.Tool {
	effect := t.Effect()
	return &mcp.Tool{
		Name: t.Name, Description: t.Help(), InputSchema: t.InputSchema(restrictions),
		Annotations: &mcp.ToolAnnotations{
			Title: strings.Join(t.Command, " "),
			// Clients run a read-only tool unasked, and one that generates spends the user's money.
			ReadOnlyHint: effect == tool.Reads, IdempotentHint: effect == tool.Reads,
			DestructiveHint: new(effect != tool.Reads && effect != tool.Generates),
			OpenWorldHint:   new(t.Offer.Online || effect != t.Offer.Effect),
		},
	}
}
