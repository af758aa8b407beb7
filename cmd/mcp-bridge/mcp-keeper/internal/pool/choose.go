package pool

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"kumi/cmd/mcp-bridge/internal/keeper"
	"kumi/cmd/mcp-bridge/mcp-keeper/internal/link"
	"kumi/lib/wire"
)

type definition struct {
	keeper.Definition
	expansion string
	// arrival keeps a listener, or a request that has had to wait, from bringing an older entry back.
	arrival int64
	// apart means that Dir is the server's own folder, in the place of the caller's.
	apart bool
}

var arrivals atomic.Int64

func define(d keeper.Definition) definition {
	return definition{Definition: d, expansion: keeper.Expansion(d.Server), arrival: arrivals.Add(1)}
}

// same reports whether both would start the very same process.
func (d definition) same(other definition) bool {
	return d.expansion == other.expansion && d.Command == other.Command && d.Dir == other.Dir && d.Owner == other.Owner
}

// sameAccount reports whether they differ only in where their callers are.
func (d definition) sameAccount(other definition) bool {
	return d.expansion == other.expansion && (d.Dir == other.Dir || d.Here && other.Here)
}

// sameEntry is false for the entries of sessions, which have nothing to do with each other.
func (d definition) sameEntry(other definition) bool {
	return d.Name == other.Name && d.Source == other.Source && d.Source != ""
}

func (d definition) related(other definition) bool { return d.sameEntry(other) || d.sameAccount(other) }

func (d definition) changes(other definition) bool {
	return d.sameEntry(other) && d.Written != other.Written && d.arrival > other.arrival
}

// otherAccount reports whether the same words have been expanded differently.
func (d definition) otherAccount(other definition) bool {
	return d.sameEntry(other) && d.Written == other.Written && !d.sameAccount(other)
}

// serving returns the slot that takes the requests for d, if there is one.
func (p *Pool) serving(d definition) *slot {
	for _, s := range p.slots {
		if s.life.Err() == nil && (s.same(d) || s.channel && s.sameAccount(d)) {
			return s
		}
	}
	return nil
}

// conflict fails if d would be a second process of a channel.
func (p *Pool) conflict(d definition) error {
	if slices.ContainsFunc(p.slots, func(s *slot) bool { return s.life.Err() == nil && s.channel && d.otherAccount(s.entry) }) ||
		slices.ContainsFunc(p.watches, func(w *watch) bool { return w.admitted && d.otherAccount(w.definition) }) {
		return wire.Failf(wire.KindConfig, "%s is a channel, which runs only once, and is in use with other values of its variables; "+
			"set the same values here, or end its listener and run mcp-bridge stop %[1]s", d.Name)
	}
	return nil
}

// acquire returns the connected slot for d, which the caller must release.
func (p *Pool) acquire(ctx context.Context, d definition, noStart bool) (*slot, error) {
	if err := cmp.Or(p.broken, link.Reachable(d.Server, d.URL)); err != nil {
		return nil, err
	}
	for patient := true; ; {
		s, mine, err := p.choose(d, noStart, patient)
		if err != nil {
			return nil, err
		}
		select {
		case <-s.ready:
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
		if mine && err == nil && s.failure == nil {
			return s, nil
		}
		if mine {
			s.release()
		}
		if err != nil {
			return nil, err
		}
		if mine && !errors.Is(s.failure, errTwin) {
			return nil, s.failure
		}
		patient = s.failure == nil // or callers would take turns to wait for a broken server
	}
}

// choose returns the slot for d; or, as not mine, one whose start will show whether d is a channel.
func (p *Pool) choose(d definition, noStart bool, patient bool) (s *slot, mine bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() != nil {
		return nil, false, wire.Failf(wire.KindOther, "the keeper is being stopped; run the command again")
	}
	if s = p.serving(d); s == nil {
		if err := p.conflict(d); err != nil {
			return nil, false, err
		}
		for _, other := range p.slots {
			if other.life.Err() == nil && other.entry.changes(d) && (other.channel || other.Dir == d.Dir) {
				return nil, false, wire.Failf(wire.KindOther, "%s has just been redefined; run the command again", d.Name)
			}
			if patient && other.life.Err() == nil && !other.known && other.related(d) && (!d.changes(other.entry) || d.Dir != other.Dir) {
				return other, false, nil
			}
		}
		if noStart && (d.Command != "" || d.Helper.Command != "") {
			return nil, false, wire.Failf(wire.KindRefused, "%s is not running, and this request may start no program; start it with mcp-bridge tools %[1]s", d.Name)
		}
		s = p.replace(d)
	} else if d.changes(s.entry) {
		s.entry.Written, s.entry.arrival = d.Written, d.arrival
	}
	s.use(d)
	for _, w := range p.watches {
		w.follow(d)
	}
	return s, true, nil
}

// replace starts d, once the servers that it takes the place of have gone.
func (p *Pool) replace(d definition) *slot {
	var earlier []*slot
	for _, other := range p.slots {
		if other.related(d) && (other.channel || other.apart || other.Dir == d.Dir) {
			if d.changes(other.entry) {
				other.retire(errChanged)
			}
			if other.isInTheWay() {
				earlier = append(earlier, other)
			}
		}
	}
	return p.start(d, earlier)
}
