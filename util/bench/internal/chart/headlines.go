package chart

import (
	"slices"
	"strings"

	"kumi/util/bench/internal/measure"
)

// Headline is a case that the chart shows.
type Headline struct {
	Case, Label string
	// Ours and Peers name rows of the case.
	Ours  string
	Peers []string
	// Variants, if any, end the names of the rows. The one that flatters kumi least is shown.
	Variants []string
}

// Endings are the variants, or else one that is empty.
func (h Headline) Endings() []string {
	if h.Variants == nil {
		return []string{""}
	}
	return h.Variants
}

// bar is kumi's row and the fastest peer's.
type bar struct {
	label, peerName string
	ours, peer      measure.Row
}

func (b bar) speed() float64 { return b.peer.Time / b.ours.Time }

// bar finds none unless kumi and a peer both did each variant.
func (h Headline) bar(results []measure.Result) (worst bar, found bool) {
	i := slices.IndexFunc(results, func(result measure.Result) bool { return result.Name == h.Case })
	if i < 0 {
		return bar{}, false
	}
	for _, variant := range h.Endings() {
		ours, peer := fastest(results[i].Rows, variant, h.Ours), fastest(results[i].Rows, variant, h.Peers...)
		if ours.Rounds == 0 || peer.Rounds == 0 {
			return bar{}, false
		}
		if b := (bar{h.Label, strings.TrimSuffix(peer.Name, variant), ours, peer}); !found || b.speed() < worst.speed() {
			worst, found = b, true
		}
	}
	return worst, found
}

func fastest(rows []measure.Row, variant string, names ...string) (best measure.Row) {
	for _, row := range rows {
		named := slices.ContainsFunc(names, func(name string) bool { return row.Name == name+variant })
		if named && row.Rounds > 0 && (best.Rounds == 0 || row.Time < best.Time) {
			best = row
		}
	}
	return best
}
