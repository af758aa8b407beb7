package measure

import (
	"fmt"
	"slices"
)

// Target is a figure drawn from a case's rows, and the bound that it should keep.
type Target struct {
	name     string
	entrants []string
	// format prints the figure and its bound.
	format string
	// figure gets the rows of entrants, in their order.
	figure   func(rows []Row) float64
	relation string
	bound    float64
}

const (
	atLeast = "at least"
	atMost  = "at most"
	under   = "under"
)

// Verdict is a target's outcome.
type Verdict struct {
	Name   string `json:"name"`
	Figure string `json:"figure"`
	Target string `json:"target,omitzero"`
	// State is ok or MISS, or empty for a figure with no bound.
	State string `json:"state,omitzero"`
}

// AtLeast sets the lowest figure that is ok.
func (t Target) AtLeast(bound float64) Target { return t.bounded(atLeast, bound) }

// AtMost sets the highest figure that is ok.
func (t Target) AtMost(bound float64) Target { return t.bounded(atMost, bound) }

// Under sets the lowest figure that is a miss.
func (t Target) Under(bound float64) Target { return t.bounded(under, bound) }

// Named tells the figure from another of its kind.
func (t Target) Named(name string) Target {
	t.name = name
	return t
}

func (t Target) bounded(relation string, bound float64) Target {
	t.relation, t.bound = relation, bound
	return t
}

func (t Target) verdict(rows []Row) Verdict {
	verdict := Verdict{Name: t.name, Figure: "not measured"}
	if t.relation != "" {
		verdict.Target = t.relation + " " + fmt.Sprintf(t.format, t.bound)
	}
	var needed []Row
	for _, name := range t.entrants {
		i := slices.IndexFunc(rows, func(row Row) bool { return row.Name == name && row.Rounds > 0 })
		if i < 0 {
			return verdict
		}
		needed = append(needed, rows[i])
	}
	figure := t.figure(needed)
	verdict.Figure = fmt.Sprintf(t.format, figure)
	switch {
	case t.relation == atLeast && figure >= t.bound, t.relation == atMost && figure <= t.bound, t.relation == under && figure < t.bound:
		verdict.State = "ok"
	case t.relation != "":
		verdict.State = "MISS"
	}
	return verdict
}

func megabytes(size int64) float64 { return float64(size) / 1e6 }

func ofOne(entrant, name, format string, figure func(Row) float64) Target {
	return Target{name: name, entrants: []string{entrant}, format: format,
		figure: func(rows []Row) float64 { return figure(rows[0]) }}
}

func ofTimes(entrant, other, name, format string, figure func(own, others float64) float64) Target {
	return Target{name: name, entrants: []string{entrant, other}, format: format,
		figure: func(rows []Row) float64 { return figure(rows[0].Time, rows[1].Time) }}
}

// Speed is how many times as fast as other the entrant is.
func Speed(entrant, other string) Target {
	return ofTimes(entrant, other, "speed against "+other, "%.2fx", func(own, others float64) float64 { return others / own })
}

// Cost is how many times as long as other the entrant takes.
func Cost(entrant, other string) Target {
	return ofTimes(entrant, other, "time against "+other, "%.2fx", func(own, others float64) float64 { return own / others })
}

// Excess is how many milliseconds longer than other the entrant takes.
func Excess(entrant, other string) Target {
	return ofTimes(entrant, other, entrant+" over "+other, "%.2f ms", func(own, others float64) float64 { return own - others })
}

// Step is the milliseconds for each step that long takes beyond short.
func Step(long, short string, moreSteps int) Target {
	return ofTimes(long, short, "one step of "+long, "%.2f ms", func(own, others float64) float64 { return (own - others) / float64(moreSteps) })
}

// Time is the entrant's time in milliseconds.
func Time(entrant string) Target {
	return ofOne(entrant, "time", "%.1f ms", func(row Row) float64 { return row.Time })
}

// Memory is the entrant's peak in megabytes.
func Memory(entrant string) Target {
	return ofOne(entrant, "peak memory", "%.1f MB", func(row Row) float64 { return megabytes(row.Peak) })
}

// Growth is how many megabytes more than short the peak of long is.
func Growth(long, short string) Target {
	return Target{name: "memory of " + long + " over " + short, entrants: []string{long, short}, format: "%.1f MB",
		figure: func(rows []Row) float64 { return megabytes(rows[0].Peak - rows[1].Peak) }}
}

// Swelling is how many times the peak of short that of long is.
func Swelling(long, short string) Target {
	return Target{name: "memory against " + short, entrants: []string{long, short}, format: "%.2fx",
		figure: func(rows []Row) float64 { return float64(rows[0].Peak) / float64(rows[1].Peak) }}
}

// Connections is how many connections the entrant opens.
func Connections(entrant string) Target {
	return ofOne(entrant, "connections", "%.0f", func(row Row) float64 { return float64(row.Connections) })
}

// FirstRequest is the size in bytes of the body of the entrant's first request.
func FirstRequest(entrant string) Target {
	return ofOne(entrant, "first request", "%.0f bytes", func(row Row) float64 { return float64(row.FirstRequest) })
}

// HeldBack is how many bytes of text the entrant kept from stdout while the provider paused.
func HeldBack(entrant string) Target {
	return ofOne(entrant, "text held back", "%.0f bytes", func(row Row) float64 { return float64(row.HeldBack) })
}
