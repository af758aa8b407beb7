// Command llm asks a model and streams the answer. It exits 0 only for a whole one.
//
// It waits on the network and not on the CPU, so the runtime is spared its watch on the CPU limit.
//
//go:debug updatemaxprocs=0
//go:debug containermaxprocs=0
package main

import (
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm/internal/engine"
	"kumi/lib/answer"
	"kumi/lib/attach"
	"kumi/lib/config"
	"kumi/lib/input"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func main() {
	tool.Suggests(suggesters())
	tool.Filter(&cli.Command{
		Name:      "llm",
		Usage:     "ask a model, and stream the answer",
		ArgsUsage: "[PROMPT…]",
		Description: tool.Examples(
			"The prompt is stdin, the arguments, or stdin and then the arguments.\nThe exit status is 0 only for a whole answer.",
			`git diff --staged | llm -t commit`,
			`llm -m sonnet "what is a pty?"; llm -c "and a tty?"`,
			`llm -a receipt.jpg --schema 'shop, total float, paid bool'`,
			`llm --csv --schema 'label bug|billing|other' 'Classify: {{text}}' < tickets.csv`,
			`llm --list-models gemini`,
		),
		Flags: append(answer.Flags(),
			&cli.StringFlag{Name: "system", Aliases: []string{"s"}, Usage: "use `TEXT` or @FILE as the system prompt"},
			input.NoStdinFlag(),
			attach.Flag(),
			&cli.StringFlag{Name: "template", Aliases: []string{"t"}, Usage: "use the template `NAME`: commit, review, explain, summarize, shell, or your own"},
			&cli.StringSliceFlag{Name: "var", Usage: "fill a template's {{K}}, given as `K=V`; V may be @FILE"},
			&cli.StringFlag{Name: "schema", Usage: "print JSON that fits `SCHEMA`: a file, JSON, or fields as in 'name, age int, label a|b'"},
			&cli.BoolFlag{Name: "extract", Aliases: []string{"x"}, Usage: "print only the first code block"},
			&cli.BoolFlag{Name: "save", Usage: "keep the exchange as a conversation, as on a terminal"},
			&cli.BoolFlag{Name: "continue", Aliases: []string{"c"}, Usage: "follow up the last exchange that was saved"},
			&cli.StringFlag{Name: "session", Usage: "go on with the conversation `NAME|DIR`, or start it"},
			&cli.BoolFlag{Name: "messages", Usage: "read stdin as JSON Lines messages"},
			&cli.StringFlag{Name: "tools", Usage: "offer the tools in the JSON `FILE`"},
			&cli.BoolFlag{Name: "each", Usage: "ask about each line of stdin, and print one line for each"},
			&cli.BoolFlag{Name: "csv", Usage: "ask about each row, whose cells fill {{column}}, and add the answer to it"},
			&cli.BoolFlag{Name: "jsonl", Usage: "ask about each JSON object, whose members fill {{name}}, and add the answer to it"},
			&cli.BoolFlag{Name: "embed", Usage: "print a vector for each line or record"},
			&cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, Value: 8, Usage: "with --each or --embed, make `N` requests at once"},
			&cli.FloatFlag{Name: "max-cost", Usage: "with --each or --embed, stop before the cost passes `DOLLARS`", HideDefault: true, Validator: tool.Positive[float64]},
			&cli.BoolFlag{Name: "fresh", Usage: "with --each or --embed, start over and do not resume an unfinished run"},
			&cli.BoolFlag{Name: "cache", Usage: "keep answers, and reuse them for the same request"},
			&cli.BoolFlag{Name: "dry-run", Usage: "print the request, or with --each the cost, and send nothing"},
			&cli.BoolFlag{Name: "count", Usage: "print how many tokens the prompt is, and ask for no answer"},
			&cli.BoolFlag{Name: "list-models", Usage: "list the models whose names hold the arguments, with their sizes and prices"},
			tool.RPCFlag(),
		),
		Action: run,
		Metadata: tool.Offer{
			Effect: tool.Generates, Online: true, Stdin: "data for the prompt, or a long prompt",
			Takes: "prompt:joined model:model system:text attach:source template:name schema:object extract reasoning allow-cut timeout usage count list-models",
			Risky: "option session:name",
		}.Metadata(),
	})
}

// A mode is a job other than one question, with the flags that have no part in it.
type mode struct {
	flag    string
	run     func(context.Context, *cli.Command, *engine.Engine) error
	refuses []string
}

var modes = []mode{
	{"list-models", listModels, []string{"count", "dry-run", "continue", "session", "save", "events", "cache"}},
	{"count", count, []string{"dry-run", "continue", "session", "save", "events", "cache"}},
	{"dry-run", preview, []string{"continue", "session"}},
}

func run(ctx context.Context, cmd *cli.Command) error {
	settings, err := config.Load()
	if err != nil && term.InAgent() { // the sandbox hides them, and the llm outside has them
		settings, err = &config.Settings{}, nil
	}
	if cmd.Bool("rpc") {
		return serve(ctx, settings, err, cmd.Bool("usage"))
	}
	if err != nil {
		return inEvents(cmd, err)
	}
	models := engine.New(settings)
	defer models.Close()
	models.WantsPrices = cmd.Bool("usage")
	models.Router.MayBeCached = cmd.Bool("cache")
	if i := slices.IndexFunc(eachModes, cmd.Bool); i >= 0 {
		return inEvents(cmd, each(ctx, cmd, models, eachModes[i]))
	}
	if i := slices.IndexFunc(onlyForEach, cmd.IsSet); i >= 0 {
		return inEvents(cmd, tool.Usagef(cmd, "--%s goes only with --each, --csv, --jsonl or --embed", onlyForEach[i]))
	}
	for _, mode := range modes {
		if !cmd.Bool(mode.flag) {
			continue
		}
		if err := refuse(cmd, mode.flag, mode.refuses...); err != nil {
			return err
		}
		ctx, cancel := answer.WithTimeout(ctx, cmd)
		defer cancel()
		return mode.run(ctx, cmd, models)
	}
	return ask(ctx, cmd, models)
}

func refuse(cmd *cli.Command, mode string, flags ...string) error {
	if i := slices.IndexFunc(flags, cmd.IsSet); i >= 0 {
		return tool.Usagef(cmd, "--%s does not go with --%s", flags[i], mode)
	}
	return nil
}

// inEvents makes a failure the last event too, if events were asked for.
func inEvents(cmd *cli.Command, err error) error {
	if err != nil && cmd.Bool("events") {
		return rpc.Events(cmd.Writer).Finish(nil, err)
	}
	return err
}
