// Package job is one command to confine, as each system's way of confining takes it.
package job

import (
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"kumi/cmd/sandbox/internal/plan"
	"kumi/cmd/sandbox/internal/proxy"
)

// Grace is how long a command may take to end after SIGTERM or SIGHUP.
const Grace = 5 * time.Second

// Job has this process's stdin and stderr.
type Job struct {
	Argv   []string
	Plan   *plan.Plan
	Proxy  *proxy.Proxy
	Stdout io.Writer
}

// Signals returns the signals that are passed on to the command. One that is ignored, as under nohup, stays so.
func Signals() <-chan os.Signal {
	signals := make(chan os.Signal, 8)
	for _, passed := range Passed {
		if !signal.Ignored(passed) {
			signal.Notify(signals, passed)
		}
	}
	return signals
}

// Passed are those signals.
var Passed = []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2}

// Status is the number that a shell would report.
func Status(ended syscall.WaitStatus) int {
	if ended.Signaled() {
		return 128 + int(ended.Signal())
	}
	return ended.ExitStatus()
}

// KeepDescriptorsOut has no child inherit what this process's caller left open.
func KeepDescriptorsOut() {
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if descriptor, _ := strconv.Atoi(entry.Name()); descriptor > 2 {
			syscall.CloseOnExec(descriptor)
		}
	}
}
