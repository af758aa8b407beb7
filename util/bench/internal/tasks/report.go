package tasks

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"kumi/lib/wire"
)

func (t Trial) print(w io.Writer) error {
	result := "failed"
	if t.Solved {
		result = "solved"
	}
	_, err := fmt.Fprintf(w, "%-5s  %-8s  %-16s  %s  %2d steps  %6d tokens  %4.0f s  %s\n",
		t.Solver, t.Set, t.Task, result, t.Steps, tokens(t.Usage), t.Seconds, t.Ending)
	return err
}

func tokens(usage wire.Usage) int { return usage.InputTokens + usage.OutputTokens }

// total is one solver's trials in one set.
type total struct {
	solver               Solver
	tried, solved, steps int
	usage                wire.Usage
}

func totalsOf(set string, solvers []Solver, trials []Trial) (totals []total) {
	for _, solver := range solvers {
		sum := total{solver: solver}
		for _, trial := range trials {
			if trial.Set == set && trial.Solver == solver.Name {
				sum.tried, sum.steps, sum.usage = sum.tried+1, sum.steps+trial.Steps, sum.usage.Plus(trial.Usage)
				if trial.Solved {
					sum.solved++
				}
			}
		}
		if sum.tried > 0 {
			totals = append(totals, sum)
		}
	}
	return totals
}

func printTotals(w io.Writer, solvers []Solver, trials []Trial) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, set := range []string{Practice, Judged} {
		totals := totalsOf(set, solvers, trials)
		if len(totals) == 0 {
			continue
		}
		fmt.Fprintf(table, "\n%s\tsolved\tsteps\ttokens in\ttokens out\tcost\n", set)
		for _, t := range totals {
			cost := "-"
			if t.usage.Cost > 0 {
				cost = fmt.Sprintf("$%.4f", t.usage.Cost)
			}
			fmt.Fprintf(table, "%s\t%d of %d, %d%%\t%d\t%d\t%d\t%s\n", t.solver.Name, t.solved, t.tried, 100*t.solved/t.tried,
				t.steps, t.usage.InputTokens, t.usage.OutputTokens, cost)
		}
		fmt.Fprint(table, verdicts(totals))
	}
	return table.Flush()
}

// verdicts holds agent against the peer that solved most, or as many on fewer tokens.
func verdicts(totals []total) string {
	own := slices.IndexFunc(totals, func(t total) bool { return t.solver.Name == "agent" })
	rivals := slices.DeleteFunc(slices.Clone(totals), func(t total) bool { return t.solver.client.Peer == nil })
	if own < 0 || len(rivals) == 0 {
		return ""
	}
	agent := totals[own]
	best := slices.MaxFunc(rivals, func(a, b total) int { return cmp.Or(a.solved-b.solved, tokens(b.usage)-tokens(a.usage)) })
	state := map[bool]string{true: "ok", false: "MISS"}
	var lines strings.Builder
	fmt.Fprintf(&lines, "agent solved %d against %s's %d; at least as many: %s\n", agent.solved, best.solver.Name, best.solved, state[agent.solved >= best.solved])
	if spent := tokens(best.usage); spent > 0 {
		share := float64(tokens(agent.usage)) / float64(spent)
		fmt.Fprintf(&lines, "agent took %.2fx %s's tokens; at most 0.50x: %s\n", share, best.solver.Name, state[share <= 0.5])
	}
	return lines.String()
}
