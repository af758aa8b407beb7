package turn

import (
	"kumi/cmd/chat/internal/store"
	"kumi/lib/wire"
)

// smallTask is the most tokens of a finished task that are still quoted, in case the user comes back to it.
const smallTask = 200

// plan says which messages a summary is to replace.
type plan struct {
	store.History
	replaced, kept []store.Sized
	// quoted is the user's last message, if it is among the replaced and must stay word for word.
	quoted *store.Sized
	// least is the tokens of all that is sent beside the summary.
	least int
}

// plan keeps the last Keep messages, or fewer if they are more than a share of
// the request or would leave the request near the limit again.
func (c *compactor) plan(share float64) plan {
	history := c.conversation.History(c.request)
	room := int(share * float64(history.Total))
	if c.limit > 0 {
		// A quarter is left for the summary. Where the provider counts more than was estimated, less fits.
		free := (c.threshold() - history.Fixed) * 3 / 4
		room = min(room, free*history.Total/max(history.Total, c.tokens()))
	}
	return split(history, c.Keep, room)
}

func split(history store.History, keep, room int) plan {
	messages := history.Messages
	start := len(messages)
	// What waits for an answer or a result is never summarised.
	underWay := start > 0 && (messages[start-1].Role != wire.Assistant || len(messages[start-1].ToolCalls) > 0)
	quote := func(start int) *store.Sized {
		isKept := start < len(messages) && messages[start].Number <= history.Task.Number
		if isKept || history.Task.Role == "" || !underWay && history.Task.Tokens > smallTask {
			return nil
		}
		return &history.Task
	}
	sizeFrom := func(start int) int {
		if task := quote(start); task != nil {
			return task.Tokens + sum(messages[start:])
		}
		return sum(messages[start:])
	}
	if underWay {
		start = stepBack(messages, start)
	}
	for start > 0 && len(messages)-start < keep && sizeFrom(stepBack(messages, start)) <= room {
		start = stepBack(messages, start)
	}
	return plan{history, messages[:start], messages[start:], quote(start), history.Fixed + sizeFrom(start)}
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
