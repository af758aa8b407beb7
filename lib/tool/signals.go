package tool

import (
	"context"
	"os"
	"os/signal"
	"slices"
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

// echoTime is how soon a second SIGINT is taken for the same one: timeout(1)
// signals both its child and the child's group.
const echoTime = 250 * time.Millisecond

var isCoprocess atomic.Bool

var onInterrupt atomic.Pointer[func()]

// OnInterrupt is for an interactive program: from now on Ctrl-C calls handle, and does not end it.
func OnInterrupt(handle func()) { onInterrupt.Store(&handle) }

// interruption ends at the first signal. A second Ctrl-C ends the process at once.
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
	go handleSignals(signals)
})

func handleSignals(signals <-chan os.Signal) {
	var first time.Time
	for received := range signals {
		status := 128 + int(received.(syscall.Signal))
		stop := func() {
			interrupt(exit.Errorf(status, "interrupted"))
			time.AfterFunc(signalGrace, func() { end(status) })
		}
		switch {
		case received == syscall.SIGPIPE, received == syscall.SIGINT && isCoprocess.Load():
		case received == syscall.SIGINT && onInterrupt.Load() != nil:
			(*onInterrupt.Load())()
		case received == syscall.SIGINT && term.Lent.Load():
		case isCoprocess.Load():
			time.AfterFunc(rpc.CancelGrace, stop)
		case first.IsZero():
			first = time.Now()
			stop()
		case received == syscall.SIGINT && time.Since(first) > echoTime:
			end(status)
		}
	}
}

// end exits. After Ctrl-C on a terminal it dies of the signal, which a shell
// also reports as 130: after a plain exit, the shell would go on with its loop.
func end(status int) {
	if status == exit.Interrupted && exit.Status(context.Cause(interruption)) == status && slices.ContainsFunc([]*os.File{os.Stdin, os.Stdout, os.Stderr}, term.Is) {
		signal.Reset(syscall.SIGINT)
		_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		time.Sleep(time.Second)
	}
	os.Exit(status)
}

// LeaveSignalsToParent is for a coprocess. A signal often reaches the whole
// process group, and the parent still needs its coprocesses to wind up. So
// SIGINT is dropped, and the others give the parent time to end stdin.
func LeaveSignalsToParent() {
	isCoprocess.Store(!term.Is(os.Stdin))
	catchSignals()
}

// RPCFlag returns --rpc.
func RPCFlag() cli.Flag {
	return &cli.BoolFlag{Name: "rpc", Usage: "stay alive as a coprocess: requests on stdin, events on stdout", Local: true}
}

// Serve runs the program as a coprocess, until its stdin ends.
func Serve(ctx context.Context, server rpc.Server) error {
	LeaveSignalsToParent()
	return server.Serve(ctx, rpc.Stdin(), term.Stdout)
}
