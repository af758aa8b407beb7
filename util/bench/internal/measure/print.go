package measure

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// Print writes the result as a table of entrants, then one of targets.
func (result Result) Print(w io.Writer) error {
	var page strings.Builder
	fmt.Fprintf(&page, "\n%s: %s\n", result.Name, result.Title)
	if result.Skipped != "" {
		fmt.Fprintf(&page, "  skipped: %s\n", result.Skipped)
	} else {
		table := tabwriter.NewWriter(&page, 0, 0, 2, ' ', 0)
		fmt.Fprintf(table, "  client\t%10s  %9s  %7s  %6s  %s\n", "median ms", "spread ms", "peak MB", "rounds", "traffic")
		for _, row := range result.Rows {
			fmt.Fprintf(table, "  %s\t%s\n", row.Name, row.figures())
		}
		if len(result.Verdicts) > 0 {
			fmt.Fprintln(table)
		}
		for _, verdict := range result.Verdicts {
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", verdict.Name, verdict.Figure, verdict.Target, verdict.State)
		}
		_ = table.Flush()
	}
	for line := range strings.Lines(page.String()) {
		if _, err := fmt.Fprintln(w, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

func (row Row) figures() string {
	if row.Failure != "" {
		return "FAILED: " + row.Failure
	}
	spread, peak, traffic := "-", "-", "-"
	if row.Rounds > 1 {
		spread = fmt.Sprintf("%.2f", row.Spread)
	}
	if row.Peak > 0 {
		peak = fmt.Sprintf("%.1f", megabytes(row.Peak))
	}
	if row.Requests > 0 {
		traffic = fmt.Sprintf("%s, %d bytes", row.Protocol, row.FirstRequest)
	}
	if row.Requests > 1 {
		traffic += fmt.Sprintf(" first, requests %d, connections %d", row.Requests, row.Connections)
	}
	return fmt.Sprintf("%10.2f  %9s  %7s  %6d  %s", row.Time, spread, peak, row.Rounds, traffic)
}
