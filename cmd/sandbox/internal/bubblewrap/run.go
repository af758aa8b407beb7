//go:build linux

// Package bubblewrap confines a command on Linux. It uses nothing newer than bubblewrap 0.5.
package bubblewrap

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"kumi/cmd/sandbox/internal/channel"
	"kumi/cmd/sandbox/internal/job"
	"kumi/cmd/sandbox/internal/plan"
)

// Run returns how the command ended, once all its processes have.
func Run(ctx context.Context, j job.Job, proxyPort int) (syscall.WaitStatus, error) {
	program := j.Plan.Program("bwrap")
	if program == "" {
		return 0, notInstalled()
	}
	runtime.LockOSThread() // bubblewrap dies with the thread that started it
	defer runtime.UnlockOSThread()
	defer keepTerminal()()
	hideSockets(j.Plan)
	socket, far, err := channel.Pair(unix.SOCK_SEQPACKET)
	if err != nil {
		return 0, err
	}
	defer socket.Close()
	var said strings.Builder
	signals := job.Signals()
	cmd, err := start(program, j, proxyPort, far, &said)
	if err != nil {
		return 0, err
	}
	s := &session{Job: j, inside: channel.End{UnixConn: socket}, proxyPort: proxyPort}
	ended := make(chan struct{})
	defer close(ended)
	go func() {
		for stopping := ctx.Done(); ; {
			select {
			case received := <-signals:
				s.inside.Send(channel.Signal, int(received.(syscall.Signal)))
			case <-stopping:
				stopping = nil
				time.AfterFunc(job.Grace, func() { _ = socket.Close() })
			case <-ended:
				return
			}
		}
	}()
	status, err := s.serve()
	_ = socket.Close()
	_ = cmd.Wait()
	s.close()
	switch {
	case !errors.Is(err, io.EOF):
		return status, err
	case ctx.Err() != nil:
		return 0, context.Cause(ctx)
	case s.keeper == nil || said.Len() > 0:
		return 0, whyNot(said.String())
	}
	return 0, errors.New("the sandbox was killed before its command had ended")
}

func start(program string, j job.Job, proxyPort int, socket *os.File, stderr io.Writer) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	setup := channel.Setup{Net: j.Plan.Net, Sockets: j.Plan.Sockets, Private: []string{"/dev/shm"}}
	if !setup.Net {
		setup.Ports = append([]int{proxyPort}, j.Plan.Ports...)
	}
	for _, rule := range j.Plan.Rules() {
		if rule.Access == plan.Private {
			setup.Private = append(setup.Private, rule.Path)
		}
	}
	setupText, _ := json.Marshal(setup) // it has nothing that could fail
	var a arguments
	environment := a.memory([]byte(strings.Join(j.Plan.Env, "\x00") + "\x00"))
	a.describe(j.Plan)
	options := a.data([]byte(strings.Join(a.words, "\x00") + "\x00"))
	defer func() {
		for _, file := range append(a.files, socket, environment) {
			_ = file.Close()
		}
	}()
	if a.err != nil {
		return nil, a.err
	}
	cmd := exec.Command(program, slices.Concat([]string{"--args", options, "--", self, channel.Marker, string(setupText)}, j.Argv)...)
	cmd.Env, cmd.Dir = []string{"GOMAXPROCS=1"}, "/" // the half inside starts sooner so, and the command has its own environment
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, j.Stdout, stderr
	cmd.ExtraFiles = append([]*os.File{socket, environment, os.Stderr}, a.files...)
	// A Ctrl-C would kill bubblewrap, and so the command, which may want to handle it.
	return cmd, withBlocked(job.Passed, cmd.Start)
}

// withBlocked needs a locked thread. What do starts inherits the mask.
func withBlocked(signals []syscall.Signal, do func() error) error {
	var blocked, before unix.Sigset_t
	for _, signal := range signals {
		blocked.Val[0] |= 1 << (signal - 1)
	}
	if err := unix.PthreadSigmask(unix.SIG_BLOCK, &blocked, &before); err != nil {
		return err
	}
	return errors.Join(do(), unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil))
}

// keepTerminal returns what takes the terminal back. A shell inside cannot hand it to a group that it cannot see.
func keepTerminal() (restore func()) {
	terminal, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return func() {}
	}
	foreground := func() int {
		group, _ := unix.IoctlGetUint32(terminal, unix.TIOCGPGRP)
		return int(group)
	}
	wasOurs := foreground() == unix.Getpgrp()
	return func() {
		if now := foreground(); wasOurs && now != unix.Getpgrp() && (now == 0 || unix.Kill(-now, 0) == unix.ESRCH) {
			signal.Ignore(syscall.SIGTTOU)
			_ = unix.IoctlSetPointerInt(terminal, unix.TIOCSPGRP, unix.Getpgrp())
		}
		_ = unix.Close(terminal)
	}
}

// hideSockets covers those that exist now. The filter inside refuses the rest, but cannot see where a datagram goes.
func hideSockets(p *plan.Plan) {
	table, _ := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		if _, path, found := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); found {
			p.HideSocket("/" + path)
		}
	}
}
