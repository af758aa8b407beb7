package batch

import (
	"fmt"
	"sync"

	"github.com/tidwall/gjson"

	"kumi/lib/answer"
	"kumi/lib/wire"
)

// budget adds up what a run uses, and holds it to a limit by setting aside
// what each request may cost before that is sent.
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
	known   int
	reached error
}

func outputLimit(params map[string]wire.JSON) int {
	for _, name := range []string{"max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict"} {
		if limit := gjson.ParseBytes(params[name]).Int(); limit > 0 {
			return int(limit)
		}
	}
	return 0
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

// reserve waits until a request of so many input tokens fits under the limit,
// and fails if it never will. Settle takes what the provider reported for it.
func (b *budget) reserve(tokens int) (settle func(wire.Usage), err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.reached == nil {
		cost := b.price.Of(wire.Usage{InputTokens: tokens, OutputTokens: max(b.mostOutput, b.longest)}) + b.surplus
		// Beside others, a request needs room to be twice as dear as any so far, and
		// no more of them run than have shown their cost. So the last ones go one by one.
		left := b.limit*(1+1e-9) - b.used.Cost
		switch {
		case b.inFlight == 0 && cost > left:
			b.reached = fmt.Errorf("%s is spent, and the next request may cost %s, which would pass --max-cost", answer.Dollars(b.used.Cost), answer.Dollars(cost))
		case b.inFlight == 0, b.inFlight <= b.known && 2*(b.setAside+cost) <= left:
			b.inFlight, b.setAside = b.inFlight+1, b.setAside+cost
			return func(usage wire.Usage) { b.settle(tokens, cost, usage) }, nil
		default:
			b.settled.Wait()
		}
	}
	return nil, b.reached
}

func (b *budget) settle(tokens int, cost float64, usage wire.Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inFlight, b.setAside = b.inFlight-1, b.setAside-cost
	b.surplus = max(b.surplus, usage.Cost-b.price.Of(wire.Usage{InputTokens: tokens, OutputTokens: usage.OutputTokens}))
	if b.used.InputTokens > 0 {
		b.known++
	}
	b.settled.Broadcast()
}
