package turn

import (
	"math"

	"kumi/cmd/chat/internal/store"
	"kumi/lib/wire"
)

// plan says which messages a summary is to replace.
type plan struct {
	store.History
	replaced, kept []store.Sized
	ending         store.Ending
	// isCut is set if the ending lacks a part of Keep or of the task.
	isCut bool
	// least is the tokens of all that is sent beside the summary.
	least int
}

// plan keeps the last Keep messages, or fewer if they are more than a share of
// the request or would leave the request near the limit again.
func (c *compactor) plan(share float64) plan {
	room := c.free()
	if share < 1 {
		room = min(room, int(share*float64(c.history.Total)))
	}
	return split(c.history, c.Keep, room, c.free())
}

// planWithResults summarises even the newest results, which is the only way on where they cannot be sent.
func (c *compactor) planWithResults() (_ plan, ok bool) {
	messages := c.history.Messages
	return splitAt(c.history, len(messages), c.free()), len(messages) > 0 && messages[len(messages)-1].Role == wire.Tool
}

// free is how many tokens may follow the summary, for which a quarter is left.
func (c *compactor) free() int {
	switch total, fixed := c.history.Total, c.history.Fixed; {
	case c.limit > 0: // where the provider counts more than was estimated, less fits
		return (c.threshold() - fixed) * 3 / 4 * total / max(1, total, c.tokens())
	case c.overflowed:
		return (total - fixed) * 3 / 4
	default:
		return math.MaxInt
	}
}

// isUnderWay reports whether the last message waits for an answer or a result.
func isUnderWay(messages []store.Sized) bool {
	last := len(messages) - 1
	return last >= 0 && (messages[last].Role != wire.Assistant || len(messages[last].ToolCalls) > 0)
}

func split(history store.History, keep, room, free int) plan {
	messages := history.Messages
	start := len(messages)
	if isUnderWay(messages) {
		start = stepBack(messages, start)
	}
	p := splitAt(history, start, free)
	for len(p.replaced) > 0 && len(p.kept) < keep {
		wider := splitAt(history, stepBack(messages, len(p.replaced)), free)
		if wider.least-history.Fixed > room {
			break
		}
		p = wider
	}
	return p
}

func splitAt(history store.History, start, free int) plan {
	p := plan{History: history, replaced: history.Messages[:start], kept: history.Messages[start:]}
	p.quoteKeep(free)
	p.quoteTask(free)
	p.least = history.Fixed + p.ending.Tokens() + sum(p.kept)
	return p
}

// stepBack returns where the message before start begins; for a result, that is at its call.
func stepBack(messages []store.Sized, start int) int {
	for start--; start > 0 && messages[start].Role == wire.Tool; {
		start--
	}
	return start
}

func sum(messages []store.Sized) (tokens int) {
	for _, message := range messages {
		tokens += message.Tokens
	}
	return tokens
}

// helps reports whether a plan frees a tenth of the request, and leaves one that may fit.
func (c *compactor) helps(p plan) bool {
	freed := p.Total - p.least - p.Summary.Tokens
	return len(p.replaced) > 0 && 10*freed >= p.Total && (c.limit == 0 || p.least < c.limit)
}
