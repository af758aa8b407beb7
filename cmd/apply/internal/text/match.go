package text

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Fit is how closely a target matches. A closer fit anywhere rules out the looser ones.
type Fit int

// The fits, closest first.
const (
	Exact Fit = iota
	ButTrailingSpace
	Shifted
	noFit
)

// Shift is the indentation that a file has more, or less, than a target.
type Shift struct{ More, Less string }

func (s Shift) apply(lines []string) ([]string, error) {
	shifted := slices.Clone(lines)
	for i, line := range lines {
		if IsBlank(line) {
			continue
		}
		rest, fits := strings.CutPrefix(line, s.Less)
		if !fits {
			return nil, fmt.Errorf("the file is indented less than the target, and %.60q cannot move as far left; indent both parts as the file does", line)
		}
		shifted[i] = s.More + rest
	}
	return shifted, nil
}

// Match is a place where a target was found.
type Match struct {
	First, Last ID
	Fit         Fit
	Shift       Shift
}

// MostMatches is how many matches Find returns before it stops looking.
const MostMatches = 51

// Find returns the matches of the closest fit that target has among those which accept allows, in order.
func (d *Document) Find(target []string, accept func(Match) bool) []Match {
	return d.find(target, accept, func(fit Fit) iter.Seq[ID] { return d.candidates(target, fit) })
}

// FindAround is Find for matches that hold inner.
func (d *Document) FindAround(inner Match, lines []string, accept func(Match) bool) []Match {
	var starts []ID
	for id := inner.First; id != 0 && len(starts) < len(lines); id = d.lines[id].prev {
		starts = append(starts, id)
	}
	return d.find(lines, func(m Match) bool { return d.Holds(m, inner) && accept(m) }, func(Fit) iter.Seq[ID] { return slices.Values(starts) })
}

// Holds reports whether inner lies within outer.
func (d *Document) Holds(outer, inner Match) bool {
	return d.InOrder(outer.First, inner.First) && d.InOrder(inner.Last, outer.Last)
}

func (d *Document) find(target []string, accept func(Match) bool, starts func(Fit) iter.Seq[ID]) (matches []Match) {
	for fit := Exact; fit <= Shifted && matches == nil; fit++ {
		for id := range starts(fit) {
			if match := d.matchAt(id, target, fit); match.Fit == fit && (accept == nil || accept(match)) {
				if matches = append(matches, match); len(matches) == MostMatches {
					break
				}
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(d.Number(a.First), d.Number(b.First)) })
	return matches
}

// back returns the line that many before id, or 0.
func (d *Document) back(id ID, steps int) ID {
	for ; steps > 0 && id != 0; steps-- {
		id = d.lines[id].prev
	}
	return id
}

func (d *Document) matchAt(first ID, target []string, loosest Fit) Match {
	match, shiftKnown := Match{First: first}, false
	id := first
	for _, want := range target {
		if id == 0 {
			return Match{Fit: noFit}
		}
		have := d.lines[id].text
		match.Last, id = id, d.lines[id].next
		if have != want {
			match.Fit = max(match.Fit, ButTrailingSpace)
		}
		if have, want = TrimEnd(have), TrimEnd(want); have == "" && want == "" {
			continue
		}
		shift, fits := shiftBetween(have, want)
		if shift != (Shift{}) {
			match.Fit = Shifted
		}
		if !fits || shiftKnown && shift != match.Shift || match.Fit > loosest {
			return Match{Fit: noFit}
		}
		match.Shift, shiftKnown = shift, true
	}
	return match
}

func shiftBetween(have, want string) (shift Shift, fits bool) {
	if len(have) >= len(want) {
		shift.More, fits = strings.CutSuffix(have, want)
	} else {
		shift.Less, fits = strings.CutSuffix(want, have)
	}
	return shift, fits && IsBlank(shift.More) && IsBlank(shift.Less)
}

// Number returns a line's number in the file as it was; for a new line, that of the place where it was put.
func (d *Document) Number(id ID) int { return int(d.lines[id].number) }

// IsNew reports whether an edit added the line.
func (d *Document) IsNew(id ID) bool { return id > d.original }

// Starts reports whether a match is at the start of the file.
func (d *Document) Starts(m Match) bool { return d.lines[m.First].prev == 0 }

// Ends reports whether a match is at the end of the file.
func (d *Document) Ends(m Match) bool { return d.lines[m.Last].next == 0 }

// HasAfter reports whether at least count lines follow a match.
func (d *Document) HasAfter(m Match, count int) bool {
	id := m.Last
	for ; count > 0 && id != 0; count-- {
		id = d.lines[id].next
	}
	return id != 0
}
