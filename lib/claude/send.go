package claude

import (
	"errors"
	"slices"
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
	// heard holds, by model and schema, the complaints that would be made of every request.
	heard sync.Map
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
	key := [2]string{r.Model, string(r.Schema)}
	stored, _ := s.heard.Load(key)
	heard, _ := stored.([]complaint)
	for _, earlier := range heard {
		r.fitModel(earlier)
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
		c := complaint(strings.ToLower(failure.Text))
		if r.fitHistory(c) {
			continue
		}
		if !r.fitModel(c) {
			return err
		}
		heard = append(slices.Clip(heard), c)
		s.heard.Store(key, heard)
	}
}
