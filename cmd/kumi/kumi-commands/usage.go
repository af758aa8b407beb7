package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/usage"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
)

const usualDays = 30

func usageCommand() *cli.Command {
	return &cli.Command{
		Name:  "usage",
		Usage: "show tokens and cost by day, model and tool",
		Description: tool.Examples("It covers the last 30 days, in your time zone. ~ marks an estimate, and + a figure that leaves something out.",
			`kumi usage`, `kumi usage --by day,model --since "$(date +%Y-%m-01)"`, `kumi usage --all --json | jq .data.total`),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "by", Usage: "print one table, by `COLUMNS`, with commas between: day, model or tool"},
			&cli.StringFlag{Name: "since", Usage: "start with the day `YYYY-MM-DD`"},
			&cli.StringFlag{Name: "until", Usage: "end with the day `YYYY-MM-DD`"},
			&cli.BoolFlag{Name: "all", Usage: "start with the first call"},
		},
		Action: showUsage,
	}
}

func showUsage(ctx context.Context, cmd *cli.Command) error {
	groupings, err := groupingsOf(cmd)
	if err != nil {
		return err
	}
	period, err := periodOf(cmd)
	if err != nil {
		return err
	}
	if term.InAgent() {
		return exit.Errorf(exit.Usage, "the agent's shell may not see the ledger; ask the user to run kumi usage")
	}
	ledger, err := usage.Read(ctx, period)
	if err != nil {
		return err
	}
	if err := ledger.Reprice(ctx); ctx.Err() != nil {
		return err
	} else if err != nil {
		term.Warn("today's prices are not known: %v", err)
	}
	total, last := ledger.Total(), period.Until.Add(-time.Second).Format(time.DateOnly)
	page := "Up to " + last
	if !period.Since.IsZero() {
		page = "From " + period.Since.Format(time.DateOnly) + " to " + last
		tool.SetData(ctx, "since", period.Since.Format(time.DateOnly))
	}
	tool.SetData(ctx, "until", last)
	for _, dimensions := range groupings {
		tool.SetData(ctx, "by_"+strings.Join(dimensions, "_"), ledger.By(dimensions...))
	}
	tool.SetData(ctx, "total", total)
	tool.SetData(ctx, "damaged_lines", ledger.Damaged)
	tool.SetData(ctx, "complete", total.Unpriced == 0 && len(ledger.Faults) == 0)
	if total.Calls == 0 && len(ledger.Faults) == 0 {
		page += ", no call is recorded.\n"
	} else {
		page += "\n\n" + ledger.Table(groupings)
	}
	if _, err := fmt.Fprint(cmd.Writer, page); err != nil || len(ledger.Faults) == 0 {
		return err
	}
	return fmt.Errorf("a part of the ledger is left out; mend or delete what cannot be read\n%s", strings.Join(ledger.Faults, "\n"))
}

func groupingsOf(cmd *cli.Command) ([][]string, error) {
	if !cmd.IsSet("by") {
		return slices.Collect(slices.Chunk(usage.Dimensions, 1)), nil
	}
	var dimensions []string
	for name := range strings.SplitSeq(cmd.String("by"), ",") {
		if name = strings.TrimSpace(name); !slices.Contains(usage.Dimensions, name) || slices.Contains(dimensions, name) {
			return nil, tool.Usagef(cmd, "--by takes day, model and tool, each once, with commas between")
		}
		dimensions = append(dimensions, name)
	}
	return [][]string{dimensions}, nil
}

func periodOf(cmd *cli.Command) (period usage.Period, _ error) {
	days := map[string]time.Time{}
	days["until"], _ = time.Parse(time.DateOnly, time.Now().Format(time.DateOnly))
	for _, flag := range []string{"until", "since"} {
		if cmd.IsSet(flag) {
			day, err := time.Parse(time.DateOnly, cmd.String(flag))
			if err != nil {
				return period, tool.Usagef(cmd, "--%s takes a day as YYYY-MM-DD", flag)
			}
			days[flag] = day
		}
	}
	switch {
	case !cmd.IsSet("since"):
		days["since"] = days["until"].AddDate(0, 0, 1-usualDays)
	case cmd.Bool("all"):
		return period, tool.Usagef(cmd, "--all and --since both say where to start")
	case days["since"].After(days["until"]):
		return period, tool.Usagef(cmd, "--since is after %s, the last day", days["until"].Format(time.DateOnly))
	}
	if period.Until = startOf(days["until"].AddDate(0, 0, 1)); !cmd.Bool("all") {
		period.Since = startOf(days["since"])
	}
	return period, nil
}

// startOf returns the first moment of a day here, which is not midnight where summer time skips that.
func startOf(day time.Time) time.Time {
	start := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, time.Local)
	if start.Day() != day.Day() {
		_, start = start.ZoneBounds()
	}
	return start
}
