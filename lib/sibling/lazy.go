package sibling

import (
	"context"
	"sync"

	"kumi/lib/rpc"
)

// Lazy is a coprocess that starts on first use, and again if it has ended. It is safe for concurrent use.
type Lazy struct {
	Start func(context.Context) (*Coprocess, error)

	mu      sync.Mutex
	running *Coprocess
}

// Do sends a request and waits for it.
func (l *Lazy) Do(ctx context.Context, kind string, body, result any, onEvent func(rpc.Line) error) error {
	running, err := l.get(ctx)
	if err != nil {
		return err
	}
	return running.Do(ctx, kind, body, result, onEvent)
}

func (l *Lazy) get(ctx context.Context) (_ *Coprocess, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.running != nil && l.running.Ended() {
		_ = l.running.Close() // however it ended, a new one takes over
		l.running = nil
	}
	if l.running == nil {
		l.running, err = l.Start(ctx)
	}
	return l.running, err
}

// Close ends the coprocess, if it was started. A later request starts another.
func (l *Lazy) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.running == nil {
		return nil
	}
	defer func() { l.running = nil }()
	return l.running.Close()
}
