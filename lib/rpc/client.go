package rpc

import (
	"context"
	"io"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"kumi/lib/wire"
)

// CancelGrace is how long a peer may take to end a cancelled request.
const CancelGrace = 3 * time.Second

// Client sends requests to one peer. It is safe for concurrent use.
type Client struct {
	name string
	out  *writer
	// gone is closed once the peer's output has ended.
	gone  chan struct{}
	stuck atomic.Bool

	mu     sync.Mutex
	lastID int
	calls  map[string]*Call
}

// NewClient talks to the peer called name, which reads requests and writes events.
func NewClient(name string, events io.Reader, requests io.Writer) *Client {
	c := &Client{name: name, out: &writer{to: requests}, gone: make(chan struct{}), calls: map[string]*Call{}}
	go func() {
		defer close(c.gone)
		_ = readLines(events, c.deliver) // each open call reports the loss
	}()
	return c
}

// Stuck reports whether the peer has failed to end a cancelled request.
func (c *Client) Stuck() bool { return c.stuck.Load() }

func (c *Client) giveUp() {
	c.stuck.Store(true)
	if requests, ok := c.out.to.(io.Closer); ok {
		_ = requests.Close() // which ends a blocked write
	}
}

// Ended reports whether the peer has stopped answering.
func (c *Client) Ended() bool {
	select {
	case <-c.gone:
		return true
	default:
		return c.Stuck()
	}
}

func (c *Client) deliver(event Line) {
	c.mu.Lock()
	call := c.calls[event.id]
	c.mu.Unlock()
	if call != nil {
		select {
		case call.events <- event:
		case <-call.ended:
		}
	}
}

// Call is a request that has been sent.
type Call struct {
	client *Client
	id     string
	events chan Line
	ended  chan struct{}
}

// Start sends a request. Wait must follow.
func (c *Client) Start(kind string, body any) *Call {
	c.mu.Lock()
	c.lastID++
	call := &Call{client: c, id: strconv.Itoa(c.lastID), events: make(chan Line, 16), ended: make(chan struct{})}
	c.calls[call.id] = call
	c.mu.Unlock()
	if err := c.out.send(call.id, kind, body); err != nil {
		failure, _ := wire.Encode(c.lost())
		call.events <- Line{Type: Error, JSON: failure}
	}
	return call
}

// Do sends a request and waits for it.
func (c *Client) Do(ctx context.Context, kind string, body, result any, onEvent func(Line) error) error {
	sent := make(chan struct{})
	// A peer that has stopped reading would block a large request for ever.
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-sent:
		case <-time.After(CancelGrace):
			c.giveUp()
		}
	})
	call := c.Start(kind, body)
	stop()
	close(sent)
	return call.Wait(ctx, result, onEvent)
}

// Wait passes each event to onEvent, and decodes the done event into result;
// either may be nil. An error event comes back as a *wire.Failure.
//
// If ctx ends or onEvent fails, the request is cancelled, and Wait goes on
// until the peer has ended it, so that what the peer stores is stored by then.
func (call *Call) Wait(ctx context.Context, result any, onEvent func(Line) error) error {
	defer call.end()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cancelled := ctx.Done()
	var overdue <-chan time.Time
	for {
		select {
		case event := <-call.events:
			if event.Type == Done || event.Type == Error {
				return outcome(ctx, event, result)
			}
			if onEvent != nil {
				if err := onEvent(event); err != nil {
					onEvent = nil
					stop(err)
				}
			}
		case <-cancelled:
			cancelled, overdue = nil, time.After(CancelGrace)
			go func() { _ = call.client.out.send(call.id, Cancel, nil) }()
		case <-overdue:
			call.client.giveUp()
			return context.Cause(ctx)
		case <-call.client.gone:
			if len(call.events) > 0 {
				continue
			}
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return call.client.lost()
		}
	}
}

func outcome(ctx context.Context, event Line, result any) error {
	cause := context.Cause(ctx)
	if event.Type == Done {
		if result != nil {
			if err := event.Decode(result); err != nil {
				return wire.Failf(wire.KindOther, "%v", err)
			}
		}
		return cause
	}
	failure := &wire.Failure{Kind: wire.KindOther, Text: "failed with no reason given"}
	if err := event.Decode(failure); err != nil {
		return wire.Failf(wire.KindOther, "%v", err)
	}
	if cause != nil {
		return wire.WithPartial(cause, failure.Message)
	}
	return failure
}

func (call *Call) end() {
	close(call.ended)
	call.client.mu.Lock()
	defer call.client.mu.Unlock()
	delete(call.client.calls, call.id)
}

func (c *Client) lost() error {
	return wire.Failf(wire.KindCut, "%s ended before it had answered; run the command again", c.name)
}
