package coprocess

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"kumi/cmd/shell/internal/output"
	"kumi/cmd/shell/internal/scratch"
	"kumi/cmd/shell/internal/session"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/wire"
)

var errGuardGone = errors.New("the guard has gone")

// Work serves requests until stdin ends or the guard has gone.
func Work(ctx context.Context, dir scratch.Dir) error {
	var lifeline syscall.Stat_t
	if _, err := os.Lstat(string(dir)); err == nil || syscall.Fstat(lifelineFD, &lifeline) != nil || lifeline.Mode&syscall.S_IFMT != syscall.S_IFIFO {
		return exit.Errorf(exit.Usage, "kumi starts this by itself when it is needed; use shell --rpc")
	}
	syscall.CloseOnExec(lifelineFD)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(lifelineFD, "lifeline"))
		stop(errGuardGone)
	}()

	summary := output.NewSummary(dir)
	shell, err := session.Start(dir, summary)
	if err != nil {
		return err
	}
	defer func() {
		if shell.Close() {
			term.Warn("ended the commands and jobs that were still running")
		}
	}()
	if err := server(shell, summary).Serve(ctx, rpc.Stdin(), term.Stdout); !errors.Is(err, errGuardGone) {
		return err
	}
	return nil
}

type operation func(context.Context, wire.ShellRequest) (wire.ShellResult, error)

func server(shell *session.Session, summary *output.Summary) rpc.Server {
	handler := func(do operation) rpc.Handler {
		return rpc.Handle(func(ctx context.Context, request wire.ShellRequest, emit rpc.Emit) (wire.ShellResult, error) {
			summary.Preview(func(text string) { _ = emit(wire.ShellOutput, wire.Text{Text: text}) })
			result, err := do(ctx, request)
			if err != nil {
				summary.EndPreview()
				if errors.Is(err, session.ErrNoCommand) {
					err = fmt.Errorf("%w; run one first", err)
				}
				return result, err
			}
			excerpt := summary.Take(result.State == wire.Exited)
			result.Output, result.File = excerpt.Text, excerpt.File
			return result, nil
		})
	}
	return rpc.Server{
		InOrder:    []string{wire.ShellRun, wire.ShellInput, wire.ShellWait, wire.ShellInterrupt, wire.ShellState, wire.ShellResume},
		Interrupts: []string{wire.ShellInterrupt},
		Handlers: map[string]rpc.Handler{
			wire.ShellRun: handler(func(ctx context.Context, request wire.ShellRequest) (wire.ShellResult, error) {
				return shell.Run(ctx, request.Command, session.Timeout(request))
			}),
			wire.ShellInput: handler(func(ctx context.Context, request wire.ShellRequest) (wire.ShellResult, error) {
				return shell.Input(ctx, request.Input, session.Timeout(request))
			}),
			wire.ShellWait: handler(func(ctx context.Context, request wire.ShellRequest) (wire.ShellResult, error) {
				return shell.Wait(ctx, session.Timeout(request))
			}),
			wire.ShellInterrupt: handler(func(context.Context, wire.ShellRequest) (wire.ShellResult, error) {
				return shell.Interrupt(), nil
			}),
			wire.ShellState: func(ctx context.Context, _ rpc.Line, _ rpc.Emit) (any, error) { return shell.Surroundings(ctx) },
			wire.ShellResume: rpc.Handle(func(ctx context.Context, request wire.Surroundings, _ rpc.Emit) (wire.ShellResult, error) {
				return shell.Resume(ctx, request)
			}),
		},
	}
}
