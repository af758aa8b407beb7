package rpc

import (
	"context"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"kumi/lib/crash"
	"kumi/lib/exit"
	"kumi/lib/wire"
)

// Handler serves one request. Its result is the body of the done event.
type Handler func(ctx context.Context, request Line, emit Emit) (any, error)

// Handle makes a Handler of a function that takes the decoded request.
func Handle[Request, Result any](serve func(context.Context, Request, Emit) (Result, error)) Handler {
	return func(ctx context.Context, line Line, emit Emit) (any, error) {
		var request Request
		if err := line.Decode(&request); err != nil {
			return nil, err
		}
		return serve(ctx, request, emit)
	}
}

// Server answers requests, by type.
type Server struct {
	Handlers map[string]Handler
	// InOrder names the requests that must end before any later one starts, so
	// that a client may send several without waiting.
	InOrder []string
	// Interrupts names the requests that cancel all earlier ones as they arrive, where they would otherwise wait for them.
	Interrupts []string
}

var errCancelled = wire.Failf(wire.KindCancelled, "cancelled")

// Serve answers requests until in ends or ctx is done. It then cancels those
// under way, and waits for them: this is how a coprocess dies with its parent.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	requests, cancelAll := context.WithCancelCause(ctx)
	session := &session{Server: s, ctx: requests, out: &writer{to: out}, running: map[string]*running{}}
	session.sinceInterrupt, session.interrupt = context.WithCancelCause(requests)
	ended := make(chan error, 1)
	go func() { ended <- readLines(in, session.receive) }()
	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	cancelAll(errCancelled)
	session.mu.Lock()
	session.closed = true
	session.mu.Unlock()
	session.handlers.Wait()
	return err
}

type running struct{ cancel context.CancelCauseFunc }

type session struct {
	Server
	ctx      context.Context
	out      *writer
	handlers sync.WaitGroup

	mu      sync.Mutex
	running map[string]*running
	closed  bool
	// sinceInterrupt is the parent of the requests' contexts.
	sinceInterrupt context.Context
	interrupt      context.CancelCauseFunc
	// turn is closed when the last InOrder request has ended.
	turn chan struct{}
}

func (s *session) receive(request Line) {
	if request.id != "" && !wire.JSON(request.id).IsValid() {
		request.id = ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	if request.Type == Cancel {
		if target := s.running[request.id]; target != nil {
			target.cancel(errCancelled)
		}
		return
	}
	if slices.Contains(s.Interrupts, request.Type) {
		s.interrupt(errCancelled)
		s.sinceInterrupt, s.interrupt = context.WithCancelCause(s.ctx)
	}
	ctx, cancel := context.WithCancelCause(s.sinceInterrupt)
	self := &running{cancel}
	s.running[request.id] = self
	earlier, ended := s.turn, make(chan struct{})
	if slices.Contains(s.InOrder, request.Type) {
		s.turn = ended
	}
	release := sync.OnceFunc(func() { close(ended) })
	ctx = context.WithValue(ctx, releaseKey{}, release)
	s.handlers.Go(func() {
		defer release()
		defer cancel(nil)
		if earlier != nil {
			<-earlier
		}
		emit := s.out.emitter(request.id)
		_ = emit.Finish(s.handle(ctx, request, emit))
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.running[request.id] == self {
			delete(s.running, request.id)
		}
	})
}

type releaseKey struct{}

// Release lets the requests behind an InOrder one start, while it goes on.
func Release(ctx context.Context) {
	if release, ok := ctx.Value(releaseKey{}).(func()); ok {
		release()
	}
}

func (s *session) handle(ctx context.Context, request Line, emit Emit) (_ any, err error) {
	defer crash.Recover(&err)
	handler := s.Handlers[request.Type]
	if handler == nil {
		return nil, exit.Errorf(exit.Usage, "unknown request %.40q; send one JSON object a line, whose type is one of: %s",
			request.Type, strings.Join(append(slices.Sorted(maps.Keys(s.Handlers)), Cancel), ", "))
	}
	return handler(ctx, request, emit)
}

// Stdin returns the process's stdin, to serve from. A pipe is made
// non-blocking, so that the thread which reads a request goes on to serve it,
// where a blocked read would leave that to another thread that must first wake.
func Stdin() io.Reader {
	if info, err := os.Stdin.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return os.Stdin
	}
	return os.NewFile(uintptr(syscall.Stdin), "stdin")
}
