package claude

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// maxAmendments bounds the requests that a server can draw by naming ever lower limits.
const maxAmendments = 5

// Sender sends a request again if the API refuses a choice that was the driver's.
// Such a refusal is free, and no retry: the same request would never succeed.
type Sender struct {
	// limits holds, by model, the output limits that refusals have named.
	limits sync.Map
}

// Generate has stream read the answer to r, which it must encode anew each time.
func (s *Sender) Generate(r *Request, emit rpc.Emit, stream func(*Reply) error) (wire.Answer, error) {
	reply := &Reply{}
	reply.Emit = emit
	var late error
	err := s.Send(r, func() error {
		err := stream(reply)
		if len(reply.parts) > 0 {
			late, err = err, nil // too late to amend
		}
		return err
	})
	if err == nil {
		err = late
	}
	return reply.end(r, err)
}

// Send calls send until it succeeds, or nothing in r is left to amend.
func (s *Sender) Send(r *Request, send func() error) error {
	if limit, known := s.limits.Load(r.Model); known && !r.limitGiven {
		r.MaxTokens = min(r.MaxTokens, limit.(int))
	}
	for amendments := 0; ; amendments++ {
		if err := r.arrange(); err != nil {
			return err
		}
		err := send()
		failure, refused := errors.AsType[*wire.Failure](err)
		if !refused || failure.RetryAfter != nil || amendments == maxAmendments {
			return err
		}
		complaint := strings.ToLower(wire.Cause(failure.Text))
		if !s.amendLimit(r, complaint) && !r.amend(complaint) {
			return err
		}
	}
}

func (s *Sender) amendLimit(r *Request, complaint string) bool {
	if r.limitGiven {
		return false
	}
	if limit := numbers(`(?:max_tokens: \d+ >|exceeds the model limit of) (\d+)`, complaint); limit != nil && limit[0] > 0 && limit[0] < r.MaxTokens {
		r.MaxTokens = limit[0]
		s.limits.Store(r.Model, r.MaxTokens)
		return true
	}
	if sum := numbers(`exceed context limit: (\d+) \+ \d+ > (\d+)`, complaint); sum != nil {
		// With less room than this, it is better to hear of the overflow than to pay for a cut answer.
		if room := sum[1] - sum[0]; room > leastBudget && room < r.MaxTokens {
			r.MaxTokens = room
			return true
		}
	}
	return false
}

func numbers(pattern, text string) (found []int) {
	for i, digits := range regexp.MustCompile(pattern).FindStringSubmatch(text) {
		if number, _ := strconv.Atoi(digits); i > 0 {
			found = append(found, number)
		}
	}
	return found
}

func (r *Request) amend(complaint string) bool {
	says := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(complaint, sign) })
	}
	thinking := r.thinking
	if r.Params["thinking"] != nil {
		thinking = ""
	}
	thought := slices.ContainsFunc(r.Turns, func(t Turn) bool { return t.Has(Thinking) || t.Has(Redacted) })
	switch {
	case thinking == budgeted && says("thinking.type.enabled"):
		r.thinking = adaptive
	case thinking == disabled && says(betweenTools):
		r.thinking = betweenTools
	case thinking == disabled && says("thinking.type.disabled"):
		r.thinking, r.Reasoning = adaptive, "low"
	case thought && says("different conversation", "invalid `signature`", "invalid `data`", "cannot be modified", "reasoning content", "reasoningcontent"):
		r.afresh = true
	case r.Format != nil && says("output_config.format", "output_config: extra", "output_format", "output format", "outputconfig", "structured output", "grammar", "schema is too"):
		r.Format = nil
	case r.Cache != nil && !r.cacheGiven && says("cache_control", "cachepoint", "prompt caching"):
		r.Cache = nil
	case len(r.System) > 0 && says("doesn't support system messages"):
		r.noSystem = true
	case r.limitOptional && !r.limitGiven && r.MaxTokens > 0 && says("maximum context length", "maxtokens", "max_tokens", "max_new_tokens"):
		r.MaxTokens = 0
	default:
		return false
	}
	return true
}
