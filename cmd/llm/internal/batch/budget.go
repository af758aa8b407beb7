package batch

import (
	"fmt"
	"sync"

	"kumi/lib/answer"
	"kumi/lib/wire"
)

// budget adds up what a run uses, and holds it to a limit. Requests run side by
// side only while the most that they can cost fits, so only one that runs alone can pass it.
type budget struct {
	// limit is in dollars, and 0 for none.
	limit float64
	price wire.Price
	// mostOutput is the user's limit on the tokens of an answer, or 0.
	mostOutput int

	mu        sync.Mutex
	settled   sync.Cond
	used      wire.Usage
	estimated bool
	inFlight  int
	setAside  float64
	// surplus is the most that a request has cost beyond the estimate of its input.
	surplus float64
	// longest is the most tokens that an answer has had.
	longest int
	reached error
}

// share is one request's part of the budget.
type share struct {
	// tokens is the estimate of its input, and most all that an attempt can use.
	tokens int
	most   wire.Usage
	// reported is what the provider said of the last attempt.
	reported wire.Usage
	held     bool
	dollars  float64
}

// record is told of each attempt, failed ones too.
func (b *budget) record(usage wire.Usage, estimated bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.used, b.estimated, b.longest = b.used.Plus(usage), b.estimated || estimated, max(b.longest, usage.OutputTokens)
}

func (b *budget) total() (wire.Usage, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.used, b.estimated
}

// reserve waits until one more attempt fits under the limit, and fails if it never will.
func (b *budget) reserve(s *share) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.giveBack(s) // under the same lock, so that a retry keeps its turn
	for b.reached == nil {
		likely := b.price.Of(wire.Usage{InputTokens: s.tokens, OutputTokens: max(b.mostOutput, b.longest)}) + b.surplus
		worst, left := max(likely, b.worst(s)), b.limit*(1+1e-9)-b.used.Cost
		switch {
		case b.inFlight == 0 && likely > left:
			b.reached = fmt.Errorf("%s is spent, and the next request may cost %s, which would pass --max-cost", answer.Dollars(b.used.Cost), answer.Dollars(likely))
			b.settled.Broadcast()
		case b.inFlight == 0, b.setAside+worst <= left:
			b.inFlight, b.setAside, s.held, s.dollars = b.inFlight+1, b.setAside+worst, true, worst
			return nil
		default:
			b.settled.Wait()
		}
	}
	return halt{b.reached}
}

func (b *budget) worst(s *share) float64 {
	dearest := b.price
	dearest.Input = max(dearest.Input, dearest.CacheWrite)
	return dearest.Of(s.most)
}

// settle ends a request.
func (b *budget) settle(s *share) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.giveBack(s)
}

func (b *budget) giveBack(s *share) {
	if s.held {
		b.inFlight, b.setAside, s.held = b.inFlight-1, b.setAside-s.dollars, false
		b.surplus = max(b.surplus, s.reported.Cost-b.price.Of(wire.Usage{InputTokens: s.tokens, OutputTokens: s.reported.OutputTokens}))
		b.settled.Broadcast()
	}
}
