// Package named keeps shells that outlive the call that started them.
package named

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"kumi/cmd/shell/internal/output"
	"kumi/cmd/shell/internal/scratch"
	"kumi/cmd/shell/internal/session"
	"kumi/lib/daemon"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// DaemonCommand is the hidden command that must call Serve.
const DaemonCommand = "daemon"

const (
	kind = "shell"
	// maxIdle is how long a shell with no command and no job waits for a caller.
	maxIdle = 24 * time.Hour
	// stopGrace is how long a caller has to take its last output from a shell that is stopping.
	stopGrace = 3 * time.Second

	statusRequest = "status"
	// earlierEvent carries what was printed before a command, and is not its output.
	earlierEvent = "earlier"
)

// Result is how a request ended. Its output has come in events.
type Result struct {
	wire.ShellResult
	// Cut says that some output was printed while no caller was there, and could not be kept.
	Cut bool `json:"cut,omitzero"`
}

type server struct {
	shell  *session.Session
	stream *output.Stream
	// broken is why the shell could not start. Only a caller can be told.
	broken error
	// turn is held for a whole request, so that no two callers share output.
	turn chan struct{}
}

// Serve is the process that holds a named shell.
func Serve(ctx context.Context) error {
	listener, err := daemon.Inherit()
	if err != nil {
		return err
	}
	defer listener.Close()
	dir := scratch.Name()
	s := &server{stream: output.NewStream(dir), turn: make(chan struct{}, 1)}
	if s.shell, s.broken = session.Start(dir, s.stream); s.broken != nil {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		return listener.Serve(ctx, stopGrace, nil, func(_ context.Context, conn net.Conn) {
			stop()
			s.answer(context.WithoutCancel(ctx), conn)
		})
	}
	defer s.shell.Close()
	_ = os.Chdir("/") // only bash should keep a file system busy
	return listener.Serve(ctx, maxIdle, func() bool { return s.shell.Running() || s.shell.HasJobs() }, s.answer)
}

func (s *server) answer(ctx context.Context, conn net.Conn) {
	defer context.AfterFunc(ctx, func() { _ = conn.SetWriteDeadline(time.Now().Add(stopGrace)) })()
	_ = rpc.Server{Handlers: map[string]rpc.Handler{
		wire.ShellRun:   s.inTurn(s.run),
		wire.ShellInput: s.inTurn(s.input),
		wire.ShellWait:  s.inTurn(s.wait),
		statusRequest:   s.status,
	}}.Serve(ctx, conn, conn)
}

func (s *server) inTurn(serve func(context.Context, wire.ShellRequest, rpc.Emit) (Result, error)) rpc.Handler {
	return rpc.Handle(func(ctx context.Context, request wire.ShellRequest, emit rpc.Emit) (Result, error) {
		if s.broken != nil {
			return Result{}, s.broken
		}
		select {
		case s.turn <- struct{}{}:
			defer func() { <-s.turn }()
		case <-ctx.Done():
			return Result{}, context.Cause(ctx)
		case <-time.After(session.Timeout(request)):
			return Result{}, errors.New("another call is still using this shell, so nothing was done; try again, or choose another shell with -n")
		}
		result, err := serve(ctx, request, emit)
		s.stream.Detach(result.State == wire.Exited)
		if errors.Is(err, session.ErrNoCommand) {
			err = fmt.Errorf("%w; start one with shell run", err)
		}
		return result, err
	})
}

func (s *server) run(ctx context.Context, request wire.ShellRequest, emit rpc.Emit) (Result, error) {
	s.shell.Clear()
	s.stream.Start(sender(emit, earlierEvent), sender(emit, wire.ShellOutput))
	result, err := s.shell.Run(ctx, request.Command, session.Timeout(request))
	return Result{ShellResult: result}, err
}

func (s *server) input(ctx context.Context, request wire.ShellRequest, emit rpc.Emit) (Result, error) {
	return s.resume(emit, func() (wire.ShellResult, error) { return s.shell.Input(ctx, request.Input, session.Timeout(request)) })
}

func (s *server) wait(ctx context.Context, request wire.ShellRequest, emit rpc.Emit) (Result, error) {
	return s.resume(emit, func() (wire.ShellResult, error) { return s.shell.Wait(ctx, session.Timeout(request)) })
}

func (s *server) resume(emit rpc.Emit, wait func() (wire.ShellResult, error)) (Result, error) {
	if !s.shell.HasCommand() {
		return Result{}, session.ErrNoCommand
	}
	whole := s.stream.Resume(sender(emit, wire.ShellOutput))
	result, err := wait()
	return Result{result, !whole}, err
}

func (s *server) status(context.Context, rpc.Line, rpc.Emit) (any, error) {
	if s.broken != nil {
		return nil, s.broken
	}
	status := Status{State: "idle", Dir: s.shell.Dir()}
	if s.shell.Running() {
		status.State = "busy"
	}
	return status, nil
}

// sender ignores failure: a caller that has gone cancels its request by that.
func sender(emit rpc.Emit, event string) func(string) {
	return func(text string) { _ = emit(event, wire.Text{Text: text}) }
}
