package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/rpc"
	"kumi/lib/scripttest"
	"kumi/lib/wire"
)

// patience is far more than any step needs, and less than any command that a script leaves waiting.
const patience = 20 * time.Second

func TestScripts(t *testing.T) {
	scripttest.Run(t, "shell", scripttest.Commands{"coprocess": coprocessCommand, "rpc": rpcCommand, "state": stateCommand})
}

type peer struct {
	*rpc.Client
	cmd   *exec.Cmd
	stdin io.Closer
}

// peers holds each script's coprocess.
var peers sync.Map

func peerOf(ts *testscript.TestScript) peer {
	found, _ := peers.Load(ts)
	return found.(peer)
}

// coprocessCommand is `coprocess start|close|sigint|sigkill`. Signals go to its process group.
func coprocessCommand(ts *testscript.TestScript, _ bool, args []string) {
	switch args[0] {
	case "start":
		startPeer(ts)
	case "close":
		ts.Check(errors.Join(peerOf(ts).stdin.Close(), peerOf(ts).cmd.Wait()))
	case "sigint":
		ts.Check(syscall.Kill(-peerOf(ts).cmd.Process.Pid, syscall.SIGINT))
	case "sigkill":
		ts.Check(syscall.Kill(-peerOf(ts).cmd.Process.Pid, syscall.SIGKILL))
	default:
		ts.Fatalf("unknown step %s", args[0])
	}
}

func startPeer(ts *testscript.TestScript) {
	cmd := exec.Command(filepath.Join(ts.Getenv("BIN"), "shell"), "--rpc")
	cmd.Dir, cmd.SysProcAttr = ts.MkAbs("."), &syscall.SysProcAttr{Setpgid: true}
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "WORK", "GORACE", "PAGER", "EDITOR", "INHERITED"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	if testing.Verbose() {
		cmd.Stderr = os.Stderr
	}
	stdin, err := cmd.StdinPipe()
	ts.Check(err)
	stdout, err := cmd.StdoutPipe()
	ts.Check(errors.Join(err, cmd.Start()))
	peers.Store(ts, peer{rpc.NewClient("shell", stdout, stdin), cmd, stdin})
	ts.Defer(func() {
		_ = stdin.Close()
		_ = cmd.Wait()
	})
}

// stateCommand is `state FILE`, which writes the answer to a state request.
func stateCommand(ts *testscript.TestScript, _ bool, args []string) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var state wire.Surroundings
	ts.Check(peerOf(ts).Do(ctx, wire.ShellState, nil, &state, nil))
	encoded, err := wire.Encode(state)
	ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(args[0]), encoded, 0o600)))
}

// rpcCommand is `rpc [-timeout S] [-cancel-at TEXT] [-interrupt-at TEXT] REQUEST [TEXT|@FILE]`.
// It prints the output on stdout and the notes or the error on stderr, and
// writes the files result and events. In input, Go's escapes work.
func rpcCommand(ts *testscript.TestScript, negated bool, args []string) {
	var request wire.ShellRequest
	flags := flag.NewFlagSet("rpc", flag.ContinueOnError)
	flags.Float64Var(&request.Timeout, "timeout", 0, "seconds to wait")
	cancelAt := flags.String("cancel-at", "", "cancel once the events hold this")
	interruptAt := flags.String("interrupt-at", "", "send an interrupt once the events hold this")
	ts.Check(flags.Parse(args))
	var err error
	if request.Command = flags.Arg(1); flags.Arg(0) == wire.ShellInput {
		request.Input, err = strconv.Unquote(`"` + flags.Arg(1) + `"`)
		ts.Check(err)
	} else if file, found := strings.CutPrefix(request.Command, "@"); found {
		request.Command = ts.ReadFile(file)
	}

	var body any = request
	if flags.Arg(0) == wire.ShellResume {
		body = wire.JSON(strings.ReplaceAll(strings.ReplaceAll(request.Command, "$WORK", ts.Getenv("WORK")), "\n", ""))
	}

	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var events strings.Builder
	var result wire.ShellResult
	var interrupt *rpc.Call
	err = peerOf(ts).Do(ctx, flags.Arg(0), body, &result, func(event rpc.Line) error {
		var text wire.Text
		err := event.Decode(&text)
		events.WriteString(text.Text)
		if *cancelAt != "" && strings.Contains(events.String(), *cancelAt) {
			cancel()
		}
		if *interruptAt != "" && interrupt == nil && strings.Contains(events.String(), *interruptAt) {
			interrupt = peerOf(ts).Start(wire.ShellInterrupt, nil)
		}
		return err
	})
	if interrupt != nil {
		ts.Check(interrupt.Wait(ctx, nil, nil))
	}
	if errors.Is(err, context.Canceled) && result.State != "" {
		err = nil
	}
	if (err != nil) != negated {
		ts.Fatalf("error: %v; result: %+.500v", err, result)
	}
	if err != nil {
		result.Notes = []string{err.Error()}
	}
	encoded, err := wire.Encode(result)
	ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs("result"), encoded, 0o600), os.WriteFile(ts.MkAbs("events"), []byte(events.String()), 0o600)))
	_, _ = fmt.Fprint(ts.Stdout(), result.Output)
	_, _ = fmt.Fprint(ts.Stderr(), strings.Join(result.Notes, "\n"))
}
