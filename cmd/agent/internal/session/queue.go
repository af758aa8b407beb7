package session

import (
	"context"
	"slices"
	"sync"

	"kumi/lib/wire"
)

// fate is what becomes of a prompt.
type fate int

const (
	starts fate = iota
	joins
	dropped
)

type waiting struct {
	wire.Prompt
	// fate gets one value. With dropped, cause may say why.
	fate  chan fate
	cause error
	// after, with starts, is closed once the request before it has been answered.
	after <-chan struct{}
}

// queue gives the session to one request at a time, and holds the prompts that come meanwhile.
type queue struct {
	mu      sync.Mutex
	taken   bool
	waiting []*waiting
}

func (q *queue) tryEnter() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	wasFree := !q.taken
	q.taken = true
	return wasFree
}

func (q *queue) add(prompt wire.Prompt) *waiting {
	q.mu.Lock()
	defer q.mu.Unlock()
	w := &waiting{Prompt: prompt, fate: make(chan fate, 1)}
	if q.taken {
		q.waiting = append(q.waiting, w)
	} else {
		q.taken = true
		w.fate <- starts
	}
	return w
}

// await withdraws the prompt if ctx ends before its fate is decided.
func (q *queue) await(ctx context.Context, w *waiting) fate {
	defer context.AfterFunc(ctx, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if i := slices.Index(q.waiting, w); i >= 0 {
			q.waiting = slices.Delete(q.waiting, i, i+1)
			w.fate <- dropped
		}
	})()
	decided := <-w.fate
	if w.after != nil { // so that no event of this turn comes before the end of the last
		<-w.after
	}
	return decided
}

// next takes the first prompt, if it can join a turn: one with a check, schema, key or resume needs its own. The caller decides its fate.
func (q *queue) next() *waiting {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 || q.waiting[0].Check != "" || q.waiting[0].Schema != nil || q.waiting[0].Key != "" || q.waiting[0].Resume {
		return nil
	}
	w := q.waiting[0]
	q.waiting = q.waiting[1:]
	return w
}

// leave passes the session on from the request whose context is ctx. What was typed for a turn that then failed is not sent.
func (q *queue) leave(ctx context.Context, failed bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if failed {
		for _, w := range q.waiting {
			w.fate <- dropped
		}
		q.waiting = nil
	}
	if q.taken = len(q.waiting) > 0; q.taken {
		q.waiting[0].after = ctx.Done()
		q.waiting[0].fate <- starts
		q.waiting = q.waiting[1:]
	}
}
