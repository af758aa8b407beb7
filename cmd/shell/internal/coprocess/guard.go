// Package coprocess is shell --rpc.
//
// It is two processes, so that either can clean up when the other is killed.
// The guard is the one that the caller starts. The worker, in a session of its
// own, takes over the guard's streams: no request passes through the guard.
package coprocess

import (
	"context"
	"fmt"
	"os"
	"syscall"

	"kumi/cmd/shell/internal/procs"
	"kumi/cmd/shell/internal/scratch"
	"kumi/lib/exit"
	"kumi/lib/tool"
)

// WorkerCommand is the hidden command that must call Work with its one argument.
const WorkerCommand = "rpc-worker"

// lifelineFD is the worker's end of a pipe that closes when the guard is gone.
const lifelineFD = 3

// Guard serves requests on stdin, through a worker.
func Guard(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	workerEnd, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	defer lifeline.Close()
	tool.LeaveSignalsToParent()
	family, dir := procs.Adopt(), scratch.Name()
	pid, exited, err := family.Start(self, []string{os.Args[0], WorkerCommand, string(dir)}, &syscall.ProcAttr{
		Env: os.Environ(), Files: []uintptr{0, 1, 2, workerEnd.Fd()}, Sys: &syscall.SysProcAttr{},
	})
	_ = workerEnd.Close()
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", self, err)
	}
	defer context.AfterFunc(ctx, func() { _ = lifeline.Close() })()
	status := <-exited
	if status != 0 {
		family.End(pid)
		dir.Remove()
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case status > 128:
		return fmt.Errorf("the process that held the shell was ended by signal %d; start it again", status-128)
	case status != 0:
		return exit.Quietly(status)
	}
	return nil
}
