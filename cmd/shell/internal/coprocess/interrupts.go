package coprocess

import (
	"bytes"
	"context"
	"sync"

	"github.com/tidwall/gjson"

	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// maxInterruptLine spares the watch from gathering long commands.
const maxInterruptLine = 1 << 10

// interrupts watches the requests as they are read. They are served in order,
// so an interrupt would otherwise wait for the very request that it should end.
type interrupts struct {
	line []byte

	mu      sync.Mutex
	queued  int
	current context.CancelFunc
}

func (i *interrupts) Write(requests []byte) (int, error) {
	for piece := range bytes.Lines(requests) {
		i.line = append(i.line, piece[:min(len(piece), maxInterruptLine-len(i.line))]...)
		if piece[len(piece)-1] == '\n' {
			if len(i.line) < maxInterruptLine && gjson.GetBytes(i.line, "type").Str == wire.ShellInterrupt {
				i.count(1)
			}
			i.line = i.line[:0]
		}
	}
	return len(requests), nil
}

func (i *interrupts) count(change int) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.queued = max(0, i.queued+change); i.queued > 0 && i.current != nil {
		i.current()
	}
}

// watch returns a context for the request in turn, which ends if an interrupt is queued behind it.
func (i *interrupts) watch(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.current = cancel; i.queued > 0 {
		cancel()
	}
	return ctx, cancel
}

// served wraps the handler of interrupts.
func (i *interrupts) served(handler rpc.Handler) rpc.Handler {
	return func(ctx context.Context, request rpc.Line, emit rpc.Emit) (any, error) {
		i.count(-1)
		return handler(ctx, request, emit)
	}
}
