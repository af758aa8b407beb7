package rig

import (
	"sync"
	"time"
)

// output collects a client's stdout. Its memory is used again, so that
// draining the pipe stays cheap while the clock runs.
type output struct {
	mu   sync.Mutex
	text []byte
	grew chan struct{}
}

func (o *output) Write(more []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, more...)
	select {
	case o.grew <- struct{}{}:
	default:
	}
	return len(more), nil
}

func (o *output) bytes() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text
}

func (o *output) reset() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = o.text[:0]
}

// AwaitOutput waits for the running client's stdout to reach size bytes, and
// returns how many are still missing after patience.
func (r *Rig) AwaitOutput(size int, patience time.Duration) int {
	overdue := time.After(patience)
	for len(r.stdout.bytes()) < size {
		select {
		case <-r.stdout.grew:
		case <-overdue:
			return max(size-len(r.stdout.bytes()), 0)
		}
	}
	return 0
}
