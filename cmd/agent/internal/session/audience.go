package session

import (
	"sync"

	"kumi/lib/rpc"
)

// Audience sends each event, one at a time, to the request that has the session, or else to whoever watches.
type Audience struct {
	mu               sync.Mutex
	holder, watching rpc.Emit
}

// Emit sends an event, or with nobody there, drops it.
func (a *Audience) Emit(kind string, body any) error {
	_, err := a.Send(kind, body)
	return err
}

// Send is Emit that reports whether anybody was there.
func (a *Audience) Send(kind string, body any) (heard bool, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.holder != nil:
		return true, a.holder(kind, body)
	case a.watching != nil:
		return true, a.watching(kind, body)
	}
	return false, nil
}

// Watch gives emit the events that belong to no request. It reports false if another has them; nil gives them up.
func (a *Audience) Watch(emit rpc.Emit) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.watching != nil && emit != nil {
		return false
	}
	a.watching = emit
	return true
}

func (a *Audience) hold(emit rpc.Emit) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.holder = emit
}
