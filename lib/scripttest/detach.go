package scripttest

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// Main runs a package's tests with no terminal, so that a program which would
// ask a question behaves the same on a developer's terminal as in CI.
func Main(m *testing.M) int {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return m.Run()
	}
	_ = tty.Close()
	again := exec.Command(os.Args[0], os.Args[1:]...)
	again.Stdout, again.Stderr = os.Stdout, os.Stderr
	again.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := again.Run(); err != nil {
		if failed, ok := errors.AsType[*exec.ExitError](err); ok {
			return failed.ExitCode()
		}
		panic(err)
	}
	return 0
}
