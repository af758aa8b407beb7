package tool

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/term"
)

// signalGrace is how long a program may take to wind up after a signal.
const signalGrace = 10 * time.Second

// parentHandlesInterrupt is set in a coprocess. Ctrl-C reaches the whole
// process group, and only the parent knows what it should stop.
var parentHandlesInterrupt atomic.Bool

// interruption ends at the first signal. A second one ends the process at once.
var interruption, interrupt = context.WithCancelCause(context.Background())

var catchSignals = sync.OnceFunc(func() {
	signals := make(chan os.Signal, 4)
	// Catching SIGPIPE makes a write to a closed stdout an error like any other.
	// Ignoring it would do that too, but children would inherit it.
	signal.Notify(signals, syscall.SIGPIPE, syscall.SIGTERM)
	for _, stop := range []os.Signal{syscall.SIGINT, syscall.SIGHUP} {
		if !signal.Ignored(stop) { // as under nohup
			signal.Notify(signals, stop)
		}
	}
	go func() {
		for received := range signals {
			if received == syscall.SIGPIPE || received == syscall.SIGINT && parentHandlesInterrupt.Load() {
				continue
			}
			status := 128 + int(received.(syscall.Signal))
			if interruption.Err() != nil {
				os.Exit(status)
			}
			interrupt(exit.Errorf(status, "interrupted"))
			time.AfterFunc(signalGrace, func() { os.Exit(status) })
		}
	}()
})

// RPCFlag returns --rpc.
func RPCFlag() cli.Flag {
	return &cli.BoolFlag{Name: "rpc", Usage: "stay alive as a coprocess: requests on stdin, events on stdout", Local: true}
}

// Serve runs the program as a coprocess, until its stdin ends.
func Serve(ctx context.Context, server rpc.Server) error {
	parentHandlesInterrupt.Store(!term.Is(os.Stdin))
	catchSignals()
	return server.Serve(ctx, os.Stdin, term.Stdout)
}
