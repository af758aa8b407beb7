// Package supervise runs a job under a process of its own, which keeps its log and records its end.
package supervise

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"kumi/lib/exit"
	"kumi/lib/process"
	"kumi/util/job/internal/store"
)

// Command is the hidden command that must call Run with its one argument.
const Command = "supervise"

// The supervisor's descriptors, after the job's stdin and its own reply on stdout.
const (
	argvFD = iota + 3
	runningFD
	aliveFD
	stopFD
)

// started is the reply if all went well. Any other is the reason why not.
const started = "started"

// Launch starts a supervisor, and returns once that has started argv. A nil stdin is an empty one.
func Launch(job store.Job, handles store.Handles, argv []string, stdin *os.File) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The command stays out of the supervisor's arguments, where a pkill -f that is meant for it would match.
	argvOut, argvIn, err := os.Pipe()
	if err != nil {
		return err
	}
	supervisor := exec.Command(self, Command, job.Dir)
	if stdin != nil {
		supervisor.Stdin = stdin
	}
	supervisor.ExtraFiles = []*os.File{argvOut, handles.Running, handles.Alive, handles.Stop}
	supervisor.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	replies, err := supervisor.StdoutPipe()
	if err != nil {
		return err
	}
	process.KeepDescriptors()
	if err := supervisor.Start(); err != nil {
		return err
	}
	_ = argvOut.Close()
	_, _ = io.WriteString(argvIn, strings.Join(argv, "\x00")+"\x00")
	_ = argvIn.Close()
	if reply, _ := io.ReadAll(replies); string(reply) != started {
		return exit.Errorf(exit.Failed, "cannot start %.80s: %s", argv[0], cmp.Or(string(reply), "its supervisor died"))
	}
	return nil
}
