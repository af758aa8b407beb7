// Package pace keeps parallel requests under a rate limit that it is not told.
//
// A refusal stops them all for a moment, and widens the gap between their
// starts by half. The gap then closes, slowly at first and ever faster, so that
// most of the time is spent just under the limit and a lifted one is soon found.
package pace

import (
	"context"
	"math"
	"sync"
	"time"
)

// A provider that names no wait gets the first pause, doubled while nothing passes.
const (
	firstPause = 250 * time.Millisecond
	lastPause  = 16 * time.Second
)

// Pace is shared by the requests of one run.
type Pace struct {
	jobs int
	// queue lets requests start in the order in which they came.
	queue chan struct{}

	mu sync.Mutex
	// gap is what lay between starts at resumed, and half of it is gone after recovery.
	gap, recovery      time.Duration
	resumed, lastStart time.Time
	refused, passed    time.Time
	// fruitless counts the pauses since a request last passed.
	fruitless int
}

// New returns a pace for so many requests at once.
func New(jobs int) *Pace { return &Pace{jobs: jobs, queue: make(chan struct{}, 1)} }

// Wait returns when a request may start, with that time.
func (p *Pace) Wait(ctx context.Context) (time.Time, error) {
	select {
	case p.queue <- struct{}{}:
		defer func() { <-p.queue }()
	case <-ctx.Done():
	}
	for ctx.Err() == nil {
		p.mu.Lock()
		now := time.Now()
		wait := max(p.resumed.Sub(now), p.lastStart.Add(p.gapAt(now)).Sub(now))
		if wait <= 0 {
			p.lastStart = now
			p.mu.Unlock()
			return now, nil
		}
		p.mu.Unlock()
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return time.Time{}, context.Cause(ctx)
}

func (p *Pace) gapAt(now time.Time) time.Duration {
	if p.gap == 0 {
		return 0
	}
	age := float64(max(0, now.Sub(p.resumed))) / float64(p.recovery)
	if gap := time.Duration(float64(p.gap) * math.Exp2(-age*age)); gap > time.Millisecond/2 { // no timer is finer
		return gap
	}
	return 0
}

// Refused takes note of a 429 for a request that started then, and of the wait that it named, if any.
func (p *Pace) Refused(started time.Time, asked time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if started.After(p.refused) { // those already on their way say nothing of the new pace
		if asked <= 0 {
			asked = min(firstPause<<min(p.fruitless, 8), lastPause)
		}
		if p.gap = p.gapAt(now); p.gap == 0 {
			p.gap = min(asked, time.Second) / time.Duration(p.jobs)
		} else if p.fruitless == 0 {
			p.gap += p.gap / 2
		}
		p.refused, p.recovery = now, min(max(5*asked, 10*p.gap), time.Minute)
		p.fruitless++
	}
	if until := now.Add(asked); until.After(p.resumed) {
		p.resumed = until
	}
}

// Passed takes note of a request that was not refused.
func (p *Pace) Passed() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fruitless, p.passed = 0, time.Now()
}

// Stuck reports whether no request has passed for so long.
func (p *Pace) Stuck(long time.Duration) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Since(p.passed) > long
}

// Slowed reports whether requests are being held back.
func (p *Pace) Slowed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Since(p.resumed) < p.recovery
}
