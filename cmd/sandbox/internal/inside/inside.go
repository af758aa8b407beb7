//go:build linux

// Package inside is the first process in the sandbox. It starts the command,
// answers the system calls that need judging, and takes every process with it when it ends.
package inside

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"kumi/cmd/sandbox/internal/channel"
	"kumi/cmd/sandbox/internal/job"
	"kumi/lib/process"
	"kumi/lib/term"
)

// The statuses of a command that could not be started, as shells have them.
const (
	cannotRun = 126
	notFound  = 127
)

// Run returns an error where the sandbox could not be made whole. The command's status goes over the channel.
func Run(setupText string, argv []string) error {
	// No process here may trace this one, or take its descriptors.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return err
	}
	var setup channel.Setup
	if err := json.Unmarshal([]byte(setupText), &setup); err != nil {
		return err
	}
	socket, err := channel.Open(os.NewFile(channel.Socket, "channel"))
	if err != nil {
		return err
	}
	outside := channel.End{UnixConn: socket}
	process.KeepDescriptors()
	if err := errors.Join(handOverPorts(outside, setup.Ports), handOverMounts(outside)); err != nil {
		return err
	}
	servers := newServers(outside, setup.Ports)
	command := &command{signals: job.Signals()}
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // for good: the filter holds for this thread, and what it starts
		listener, err := installFilter(setup.Net)
		if err == nil {
			if listener >= 0 {
				go newSupervisor(listener, setup, servers.wake).serve()
			}
			if _, err = outside.Receive(); err == nil { // Start
				command.pid, err = start(argv)
			}
			if !setup.Net {
				go servers.watch(listener >= 0)
			}
		}
		started <- err
	}()
	if err := <-started; err != nil {
		failure, isCommands := errors.AsType[startFailure](err)
		if !isCommands {
			return err
		}
		_, _ = fmt.Fprintf(os.NewFile(channel.Stderr, "stderr"), "sandbox: %s\n", term.Exact(failure.Error()))
		outside.Send(channel.Ended, failure.status<<8)
		return nil
	}
	go command.noteSignals()
	go obey(outside, command)
	outside.Send(channel.Ended, int(command.wait()))
	return nil
}

// handOverPorts leaves the binding to the half outside, which owns this network and so may take any port.
func handOverPorts(outside channel.End, ports []int) error {
	for _, port := range ports {
		for _, family := range []int{unix.AF_INET, unix.AF_INET6} {
			if socket, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0); err == nil {
				outside.Send(channel.Listener, port, os.NewFile(uintptr(socket), "listener"))
			} else if family == unix.AF_INET {
				return os.NewSyscallError("socket", err)
			}
		}
	}
	return nil
}

func handOverMounts(outside channel.End) error {
	var files []*os.File
	for _, path := range []string{"/", "/proc/self/ns/mnt", "/proc/self/mountinfo"} {
		descriptor, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return &fs.PathError{Op: "open", Path: path, Err: err}
		}
		files = append(files, os.NewFile(uintptr(descriptor), path))
	}
	outside.Send(channel.Ready, 0, files...)
	return nil
}

type startFailure struct {
	error
	status int
}

func start(argv []string) (pid int, err error) {
	content, err := io.ReadAll(os.NewFile(channel.Environment, "environment"))
	if err != nil {
		return 0, err
	}
	env := strings.Split(strings.TrimSuffix(string(content), "\x00"), "\x00")
	search := ""
	for _, variable := range env {
		if value, found := strings.CutPrefix(variable, "PATH="); found {
			search = value
		}
	}
	_ = os.Setenv("PATH", cmp.Or(search, "/usr/bin:/bin"))
	// The signals were blocked for bubblewrap's sake, and the command would inherit that from this thread.
	if err := unix.PthreadSigmask(unix.SIG_SETMASK, &unix.Sigset_t{}, nil); err != nil {
		return 0, err
	}
	path, err := exec.LookPath(argv[0])
	if err == nil || errors.Is(err, exec.ErrDot) {
		attributes := &syscall.ProcAttr{Env: env, Files: []uintptr{0, 1, channel.Stderr}}
		if pid, err = syscall.ForkExec(path, argv, attributes); errors.Is(err, syscall.ENOEXEC) {
			pid, err = syscall.ForkExec("/bin/sh", append([]string{"sh", path}, argv[1:]...), attributes)
		}
	}
	switch {
	case err == nil:
		return pid, nil
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		return 0, startFailure{fmt.Errorf("%s is not found in the sandbox; if it is installed, open its folder with --read", argv[0]), notFound}
	}
	if failed, ok := errors.AsType[*exec.Error](err); ok {
		err = failed.Err
	}
	return 0, startFailure{fmt.Errorf("cannot run %s: %w", argv[0], err), cannotRun}
}

// obey ends this process, and so all the others, once the half outside is gone.
func obey(outside channel.End, command *command) {
	for {
		message, err := outside.Receive()
		switch {
		case err != nil:
			os.Exit(1)
		case message.Kind == channel.Signal:
			go command.pass(syscall.Signal(message.Number))
		case message.Kind == channel.Dial && len(message.Files) == 1:
			go connectToServer(message.Files[0], message.Number)
		}
	}
}
