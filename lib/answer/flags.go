package answer

import (
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/tool"
	"kumi/lib/wire"
)

// Flags returns the flags of a command that asks for an answer and prints it.
func Flags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "model", Aliases: []string{"m"}, Usage: "ask `PROVIDER/MODEL`, or an alias"},
		OptionFlag(),
		ReasoningFlag(),
		&cli.BoolFlag{Name: "allow-cut", Usage: "accept an answer that the token limit cut off"},
		tool.TimeoutFlag("give up on the whole call after `S` seconds"),
		&cli.BoolFlag{Name: "show-reasoning", Usage: "write the model's reasoning to stderr"},
		&cli.BoolFlag{Name: "usage", Usage: "write the tokens and the cost to stderr"},
		RawFlag(),
		&cli.BoolFlag{Name: "events", Usage: "print events as JSON Lines instead of text"},
	}
}

// OptionFlag returns -o.
func OptionFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "option", Aliases: []string{"o"}, Usage: "pass `KEY=VALUE` to the provider; VALUE is JSON, or else text"}
}

// ReasoningFlag returns --reasoning.
func ReasoningFlag() cli.Flag {
	return &cli.StringFlag{Name: "reasoning", Usage: "reason at `LEVEL`: off, low, medium or high", Validator: wire.CheckReasoning}
}

// RawFlag returns --raw.
func RawFlag() cli.Flag {
	return &cli.BoolFlag{Name: "raw", Usage: "print Markdown as it is, on a terminal too"}
}

// Params returns what the -o flags say.
func Params(cmd *cli.Command) (map[string]wire.JSON, error) {
	params := map[string]wire.JSON{}
	for _, option := range cmd.StringSlice("option") {
		key, text, found := strings.Cut(option, "=")
		if !found || key == "" {
			return nil, tool.Usagef(cmd, "-o takes KEY=VALUE, not %q", option)
		}
		value := wire.JSON(text)
		if value.Compact() != nil {
			value = wire.String(text)
		}
		params[key] = value
	}
	return params, nil
}

// WithTimeout bounds a call by --timeout.
func WithTimeout(ctx context.Context, cmd *cli.Command) (context.Context, context.CancelFunc) {
	return tool.WithTimeout(ctx, cmd, wire.Failf(wire.KindNetwork, "timed out after %g s; raise --timeout", cmd.Float("timeout")))
}
