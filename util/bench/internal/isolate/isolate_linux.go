package isolate

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// noLoopback is the copy's exit status where it got a namespace but may not
// set it up, as under Ubuntu's AppArmor rules.
const noLoopback = 125

// Rerun runs this command again in a network namespace, and returns
// Finished, or else ErrUnavailable.
func Rerun(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	err = rerunIn(ctx, self, "network namespace", &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET})
	if !errors.Is(err, ErrUnavailable) {
		return err
	}
	return rerunIn(ctx, self, "user and network namespace", &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	})
}

func rerunIn(ctx context.Context, self, kind string, attributes *syscall.SysProcAttr) error {
	cmd := exec.CommandContext(ctx, self, os.Args[1:]...)
	cmd.Env = append(os.Environ(), marker+"="+kind)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	// In our session, Ctrl-C would reach the copy twice, and the second signal
	// would end it before it had cleaned up.
	attributes.Setsid = true
	cmd.SysProcAttr = attributes
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if cmd.Start() != nil {
		return ErrUnavailable
	}
	err := cmd.Wait()
	switch status := cmd.ProcessState.ExitCode(); {
	case status == noLoopback:
		return ErrUnavailable
	case status >= 0:
		return Finished{status}
	}
	return err
}

// RaiseLoopback brings up the namespace's one interface, which starts down.
func RaiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return Finished{noLoopback}
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	if unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request) != nil {
		return Finished{noLoopback}
	}
	return nil
}
