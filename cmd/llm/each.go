package main

import (
	"cmp"
	"context"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm/internal/batch"
	"kumi/cmd/llm/internal/engine"
	"kumi/cmd/llm/internal/kept"
	"kumi/cmd/llm/internal/records"
	"kumi/lib/answer"
	"kumi/lib/httpapi"
	"kumi/lib/input"
	"kumi/lib/template"
	"kumi/lib/term"
	"kumi/lib/tool"
)

var (
	eachModes   = []string{"embed", "csv", "jsonl", "each"}
	onlyForEach = []string{"jobs", "max-cost", "fresh"}
)

// each asks about every record of stdin. Mode is the flag that called for it.
func each(ctx context.Context, cmd *cli.Command, models *engine.Engine, mode string) error {
	if err := checkEach(cmd, mode); err != nil {
		return err
	}
	job, err := readJob(cmd, models)
	if err != nil {
		return err
	}
	debug.SetGCPercent(200) // little stays alive, so the collector would otherwise run every few requests
	models.WantsPrices = models.WantsPrices || job.DryRun || job.MaxCost > 0
	report, err := runJob(ctx, cmd, job)
	if report.Model.ID == "" {
		return err
	}
	if report.Plan != nil {
		return cmp.Or(printPlan(ctx, cmd, report.Plan), err)
	}
	for name, value := range map[string]any{"model": report.Model.ID, "answered": report.Answered, "reused": report.Reused, "failed": report.Failed, "usage": report.Usage} {
		tool.SetData(ctx, name, value)
	}
	if cmd.Bool("usage") {
		if answer.TellUsage(report.Usage); report.Estimated {
			term.Warn("that is an estimate, as the provider did not report all usage")
		}
	}
	if err == nil && report.Answered == 0 {
		term.Warn("the input holds nothing to ask about")
	}
	return err
}

func checkEach(cmd *cli.Command, mode string) error {
	refused := []string{"continue", "session", "save", "events", "messages", "tools", "show-reasoning", "count", "list-models"}
	if mode == "embed" {
		refused = append(refused, "system", "template", "attach", "schema", "extract", "reasoning", "allow-cut")
	}
	if mode != "embed" || cmd.Bool("csv") || cmd.Bool("jsonl") || cmd.NArg() == 0 {
		refused = append(refused, "no-stdin")
	}
	switch jobs := cmd.Int("jobs"); {
	case cmd.Bool("csv") && cmd.Bool("jsonl"):
		return refuse(cmd, "csv", "jsonl")
	case jobs < 1 || jobs > httpapi.MostParallel:
		return tool.Usagef(cmd, "-j takes 1 to %d", httpapi.MostParallel)
	case hasVar(cmd, template.Input):
		return tool.Usagef(cmd, "--var input does not go with --%s, where {{input}} is each record", mode)
	case slices.Contains(cmd.StringSlice("attach"), "-"):
		return tool.Usagef(cmd, "--attach - does not go with --%s, which reads stdin itself", mode)
	}
	return refuse(cmd, mode, refused...)
}

func hasVar(cmd *cli.Command, name string) bool {
	return slices.ContainsFunc(cmd.StringSlice("var"), func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
}

func readJob(cmd *cli.Command, models *engine.Engine) (job batch.Job, err error) {
	f, err := readForm(cmd, models)
	if err != nil {
		return job, err
	}
	job = batch.Job{
		Engine: models, Base: f.base, Embed: cmd.Bool("embed"), Extract: f.extract, In: os.Stdin, Out: cmd.Writer,
		Jobs: cmd.Int("jobs"), Timeout: tool.Seconds(cmd.Float("timeout")), MaxCost: cmd.Float("max-cost"), Fresh: cmd.Bool("fresh"), DryRun: cmd.Bool("dry-run"),
		Prompt: batch.Prompt{System: f.system, Template: f.prompt, Words: f.words, Attachments: f.attachments, Given: maps.Clone(f.vars), Defaults: f.vars},
	}
	maps.DeleteFunc(job.Prompt.Given, func(name, _ string) bool { return !hasVar(cmd, name) })
	if cmd.Bool("csv") {
		job.Format = records.CSV
	} else if cmd.Bool("jsonl") {
		job.Format = records.JSONL
	}
	if cmd.Bool("cache") {
		job.Cache, err = kept.OpenCache()
	}
	return job, err
}

// runJob embeds the arguments themselves, as one text, if they have no place for a line.
func runJob(ctx context.Context, cmd *cli.Command, job batch.Job) (batch.Report, error) {
	words, noStdin := job.Prompt.Words, cmd.Bool("no-stdin")
	switch onTerminal := term.Is(os.Stdin); {
	case job.Embed && job.Format == records.Lines && strings.TrimSpace(words) != "" && (noStdin || !slices.Contains(template.Names(words), template.Input)):
		lines, err := input.Prompt{Optional: true, NoStdin: noStdin}.Read(ctx)
		if err != nil {
			return batch.Report{}, err
		}
		if strings.TrimSpace(lines) != "" {
			return batch.Report{}, tool.Usagef(cmd, "there is text both in the arguments and on stdin; add -n to embed only the arguments, or put {{input}} where each line goes")
		}
		if cmd.IsSet("var") {
			words, _ = template.Fill(words, func(name string) (string, bool) {
				if value, given := job.Prompt.Given[name]; given {
					return value, true
				}
				return "{{" + name + "}}", true
			})
		}
		job.In, job.Prompt = strings.NewReader("."), batch.Prompt{Template: "{{input}}", Given: map[string]string{template.Input: words}}
	case onTerminal && term.InAgent():
		return batch.Report{}, tool.Usagef(cmd, "there is no input; give it on stdin")
	case onTerminal:
		term.Warn("type one input a line, then Ctrl-D")
	}
	return job.Run(ctx)
}

func printPlan(ctx context.Context, cmd *cli.Command, plan *batch.Plan) error {
	shown := struct {
		*batch.Plan
		First *engine.Preview `json:"first,omitzero"`
	}{Plan: plan}
	if plan.First != nil {
		first, err := plan.First.Preview(ctx)
		if err != nil {
			return err
		}
		shown.First = &first
	}
	switch {
	case plan.Cost == nil:
		term.Warn("no price is known for %s; add [prices.%[1]q] to the settings, with input and output in dollars a million tokens", plan.Model)
	case plan.OutputTokens > 0:
		term.Warn("about %s for the input, and %s in all if each answer is %d tokens", answer.Dollars(*plan.InputCost), answer.Dollars(*plan.Cost), plan.OutputTokens/plan.Requests)
	default:
		term.Warn("about %s", answer.Dollars(*plan.Cost))
	}
	return tool.PrintJSON(cmd.Writer, shown)
}
