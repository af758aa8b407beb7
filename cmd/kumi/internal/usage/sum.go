// Package usage adds up the ledger that llm keeps.
package usage

import (
	"cmp"
	"math"
	"slices"

	"kumi/lib/wire"
)

// Dimensions are what calls can be grouped by.
var Dimensions = []string{"day", "model", "tool"}

// Group is what its calls have in common. The rest is empty.
type Group struct {
	Day   string `json:"day,omitzero"`
	Model string `json:"model,omitzero"`
	Tool  string `json:"tool,omitzero"`
}

func (g *Group) field(dimension string) *string {
	return []*string{&g.Day, &g.Model, &g.Tool}[slices.Index(Dimensions, dimension)]
}

// Sum is what some calls used.
type Sum struct {
	Calls int `json:"calls"`
	// Usage has the cost of the calls that are not Unpriced.
	wire.Usage
	// Estimated counts the calls whose provider reported no tokens.
	Estimated int `json:"estimated_calls"`
	// Repriced counts those that had no price at the time, and are costed at today's. Unpriced counts those that still have none.
	Repriced int `json:"repriced_calls"`
	Unpriced int `json:"unpriced_calls"`

	unpriced wire.Usage
}

func (s *Sum) add(other *Sum) {
	s.Calls += other.Calls
	s.Estimated += other.Estimated
	s.Repriced += other.Repriced
	s.Unpriced += other.Unpriced
	s.Usage, s.unpriced = s.Plus(other.Usage), s.unpriced.Plus(other.unpriced)
}

// Row is a group and its sum.
type Row struct {
	Group
	Sum
}

type sums map[Group]*Sum

func (s sums) add(group Group, sum *Sum) {
	if s[group] == nil {
		s[group] = &Sum{}
	}
	s[group].add(sum)
}

// By returns a row for each group: days in order, and the others by cost and then tokens, the largest first.
func (l *Ledger) By(dimensions ...string) []Row {
	grouped := sums{}
	for fine, sum := range l.sums {
		var group Group
		for _, dimension := range dimensions {
			*group.field(dimension) = *fine.field(dimension)
		}
		grouped.add(group, sum)
	}
	rows := []Row{}
	for group, sum := range grouped {
		row := Row{group, *sum}
		row.Cost = math.Round(row.Cost*1e8) / 1e8 // the order of adding would show in the last digits
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.InputTokens+b.OutputTokens, a.InputTokens+a.OutputTokens),
			cmp.Compare(a.Model, b.Model), cmp.Compare(a.Tool, b.Tool))
	})
	return rows
}

// Total returns the sum of all calls.
func (l *Ledger) Total() Sum {
	if rows := l.By(); len(rows) > 0 {
		return rows[0].Sum
	}
	return Sum{}
}
