package engine

import (
	"context"
	"net/http/httptrace"
	"sync/atomic"

	"kumi/lib/wire"
)

// delivery follows a request as far as the provider. Of a driver's, it sees nothing.
type delivery struct{ begun, written atomic.Bool }

func (d *delivery) watch(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn:      func(string) { d.begun.Store(true); d.written.Store(false) },
		WroteHeaders: func() { d.written.Store(true) },
	})
}

// billed reports whether a request that ended with err was sent and not
// rejected. The provider works on such a one, and charges, whoever listens.
func (d *delivery) billed(ctx context.Context, err error) bool {
	switch {
	case err == nil:
		return true
	case ctx.Err() != nil:
		return d.written.Load() || !d.begun.Load()
	}
	kind := wire.AsFailure(err).Kind
	return kind == wire.KindCut || kind == wire.KindNetwork && d.written.Load()
}
