// Package measure runs a case's entrants in turn, and judges their figures.
//
// Machines drift, so entrants are interleaved, and only figures from one run
// are compared.
package measure

import (
	"context"
	"slices"
	"time"

	"kumi/util/bench/internal/peers"
	"kumi/util/bench/internal/rig"
)

// Case is one piece of work, those who do it, and what is expected of kumi.
type Case struct {
	Name, Title string
	Rounds      int
	// Patience, if set, cuts the rounds of each entrant to about that long, with its preparation and checks.
	Patience time.Duration
	// RoundTrip, if set, puts the provider that far away, behind HTTPS.
	RoundTrip time.Duration
	// Needs, if set, is a program without which the case is skipped.
	Needs *peers.Peer
	// Setup, if set, runs once before the warm-up.
	Setup    func(context.Context, *rig.Rig) error
	Entrants []Entrant
	Targets  []Target
}

// Entrant is one row of a case's table.
type Entrant struct {
	Name   string
	Client rig.Client
	Job    Job
}

// Job has a client do the work once. It fails unless all of it was done.
type Job func(context.Context, *rig.Rig, rig.Client) (rig.Sample, error)

// Without returns the case less the given peers.
func (c Case) Without(leftOut []*peers.Peer) Case {
	c.Entrants = slices.DeleteFunc(slices.Clone(c.Entrants), func(e Entrant) bool { return slices.Contains(leftOut, e.Client.Peer) })
	return c
}

// Uses reports whether peer takes part.
func (c Case) Uses(peer *peers.Peer) bool {
	return peer == c.Needs || slices.ContainsFunc(c.Entrants, func(e Entrant) bool { return e.Client.Peer == peer })
}

func (c Case) judges(entrant string) bool {
	return slices.ContainsFunc(c.Targets, func(t Target) bool { return slices.Contains(t.entrants, entrant) })
}
