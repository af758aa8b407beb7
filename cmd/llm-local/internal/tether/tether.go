// Package tether runs a server that cannot outlive this process, even one
// that is killed: an orphan would hold gigabytes of memory until reboot.
//
// Pdeathsig is Linux only, and does not reach the server's own children. So a
// shell waits on a pipe in the server's process group, and kills the group when
// the pipe closes.
package tether

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"kumi/lib/config"
)

const (
	// stopGrace is how long a server may take to exit before it is killed.
	stopGrace = 3 * time.Second
	pollPause = 20 * time.Millisecond
)

// Process is a running server.
type Process struct {
	// Exited is closed once the server has ended.
	Exited chan struct{}

	server, watchdog *exec.Cmd
	tether           io.Closer
}

// Environ returns this process's environment without its secrets. A server
// needs none, and would demand LLAMA_API_KEY of its callers.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		isCount := strings.HasPrefix(name, "LLAMA_ARG_") && strings.HasSuffix(name, "_TOKENS")
		return config.IsSecretName(name) && !isCount
	})
}

// Start runs server. Stop must follow.
func Start(server *exec.Cmd) (*Process, error) {
	watchdog := exec.Command("/bin/sh", "-c", "read -r _; kill -s KILL 0")
	watchdog.Env = []string{}
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	tether, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}
	p := &Process{Exited: make(chan struct{}), server: server, watchdog: watchdog, tether: tether}
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watchdog.Process.Pid}
	if err := server.Start(); err != nil {
		p.cut()
		return nil, err
	}
	go func() {
		defer close(p.Exited)
		_ = server.Wait()
	}()
	return p, nil
}

// Await returns once ready is true, or with an error once the server has ended.
func (p *Process) Await(ctx context.Context, ready func() bool) error {
	for !ready() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-p.Exited:
			return errors.New(p.server.ProcessState.String())
		case <-time.After(pollPause):
		}
	}
	return nil
}

// Stop ends the server and all that it started.
func (p *Process) Stop() {
	_ = p.server.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.Exited:
	case <-time.After(stopGrace):
		_ = p.server.Process.Kill()
		<-p.Exited
	}
	p.cut()
}

func (p *Process) cut() {
	_ = p.tether.Close()
	_ = p.watchdog.Wait()
}
