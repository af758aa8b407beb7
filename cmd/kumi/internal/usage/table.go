package usage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"kumi/lib/term"
)

// Table draws one part for each grouping, the total, and what the marks in them mean.
func (l *Ledger) Table(groupings [][]string) string {
	var lines [][]string
	for _, dimensions := range groupings {
		lines = append(lines, slices.Concat(dimensions, figures))
		for _, row := range l.By(dimensions...) {
			var labels []string
			for _, dimension := range dimensions {
				labels = append(labels, term.ExactLine(*row.field(dimension)))
			}
			lines = append(lines, append(labels, row.cells(false)...))
		}
		lines = append(lines, nil)
	}
	total := make([]string, len(groupings[0]))
	total[0] = "total"
	lines = append(lines, append(total, l.Total().cells(len(l.Faults) > 0)...))
	return aligned(lines) + "\n" + l.notes()
}

var figures = []string{"calls ", "input ", "cached ", "output ", "cost "}

// cells end in a blank where there is no +, so that the digits stand in line.
func (s Sum) cells(partial bool) []string {
	marked := func(figure string, about, more bool) string {
		if about {
			figure = "~" + figure
		}
		if more {
			return figure + "+"
		}
		return figure + " "
	}
	about := s.Estimated > 0
	cost := marked(dollars(s.Cost), about && s.Cost > 0 || s.Repriced > 0, partial || s.Unpriced > 0)
	if s.Unpriced > 0 && s.Unpriced == s.Calls {
		cost = "? "
	}
	return []string{
		marked(grouped(s.Calls), false, partial), marked(grouped(s.InputTokens), about, partial), marked(grouped(s.CachedTokens), false, partial),
		marked(grouped(s.OutputTokens), about, partial), cost,
	}
}

// dollars never shows a cost as nothing.
func dollars(cost float64) string {
	const least = 0.0001
	if cost > 0 && cost < least {
		return "<$0.0001"
	}
	return fmt.Sprintf("$%.4f", cost)
}

func grouped(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func aligned(lines [][]string) string {
	widths := make([]int, len(lines[0]))
	for _, cells := range lines {
		for i, cell := range cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var page strings.Builder
	for _, cells := range lines {
		var line strings.Builder
		for i, cell := range cells {
			if i < len(cells)-len(figures) {
				fmt.Fprintf(&line, "%-*s  ", widths[i], cell)
			} else {
				fmt.Fprintf(&line, "%*s ", widths[i], cell)
			}
		}
		page.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return page.String()
}

func (l *Ledger) notes() string {
	var notes strings.Builder
	note := func(count int, format string, args ...any) {
		if count > 0 {
			fmt.Fprintf(&notes, format+"\n", append([]any{grouped(count)}, args...)...)
		}
	}
	total := l.Total()
	note(total.Unpriced, "+ ?  The cost leaves out %s of the calls, since no price is known for %s.\n     Add one with kumi config set prices.PROVIDER/MODEL.input DOLLARS, and .output: for a million tokens, or 0.",
		term.Exact(strings.Join(l.UnpricedModels(), ", ")))
	note(l.Damaged, "+    Any figure may be too low, since %s of the ledger's lines cannot be read.")
	note(total.Estimated, "~    The tokens are estimated for %s of the calls, whose provider reported none.")
	note(total.Repriced, "~    Today's price stands in for %s of the calls, which had none at the time.")
	return notes.String() + "Searches, and what hands and mouth make, are not recorded.\n"
}
