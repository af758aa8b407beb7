package guard

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"kumi/lib/exit"
	"kumi/lib/process"
	"kumi/lib/wire"
)

// The descriptors that Start hands to a guard. The lock comes after them.
const (
	tetherFD = 3 + iota
	stdinFD
	stdoutFD
	stderrFD
)

const (
	// endOfInputGrace is how long a server has to end by itself, and termGrace how long after SIGTERM.
	endOfInputGrace = 500 * time.Millisecond
	termGrace       = 2 * time.Second
	// killGrace bounds the wait for a process that cannot be killed, such as another user's.
	killGrace = time.Second
)

// Run is the guard.
func Run(ctx context.Context) error {
	if kind, err := syscall.GetsockoptInt(tetherFD, syscall.SOL_SOCKET, syscall.SO_TYPE); err != nil || kind != syscall.SOCK_STREAM {
		return exit.Errorf(exit.Usage, "kumi starts this by itself when it is needed")
	}
	process.KeepDescriptors()
	tether := os.NewFile(tetherFD, "tether")
	orders, _ := bufio.NewReader(tether).ReadBytes('\n')
	var program Program
	if err := wire.Decode(orders, &program); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		_, _ = io.Copy(io.Discard, tether)
	}()
	report, err := wire.Encode(wire.AsFailure(supervise(ctx, program)))
	if err == nil {
		_, err = tether.Write(report)
	}
	return err
}

// supervise returns how the server ended.
func supervise(ctx context.Context, program Program) error {
	process.AdoptOrphans()
	if err := os.Chdir(program.Dir); err != nil {
		return exit.Errorf(exit.Config, "cannot run in %s: %w", program.Dir, errors.Unwrap(err))
	}
	pid, err := syscall.ForkExec(program.Path, append([]string{program.Path}, program.Args...),
		&syscall.ProcAttr{Env: program.Env, Files: []uintptr{stdinFD, stdoutFD, stderrFD}})
	for fd := stdinFD; fd <= stderrFD; fd++ {
		_ = syscall.Close(fd)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return exit.Errorf(exit.Missing, "needs %s or its interpreter, which is missing", program.Path)
	} else if err != nil {
		return exit.Errorf(exit.Missing, "cannot run %s: %w", program.Path, err)
	}
	ended := make(chan syscall.WaitStatus, 1)
	go reap(pid, ended)
	family := family{}
	defer family.end()
	select {
	case status := <-ended:
		return outcome(status)
	case <-ctx.Done():
	}
	family.find() // on macOS, a child is known for one only while its parent lives
	select {
	case status := <-ended:
		return outcome(status)
	case <-time.After(endOfInputGrace):
		return errors.New("closed its output, and was stopped")
	}
}

func reap(server int, ended chan<- syscall.WaitStatus) {
	for {
		var status syscall.WaitStatus
		if pid, err := syscall.Wait4(-1, &status, 0, nil); pid == server {
			ended <- status
		} else if errors.Is(err, syscall.ECHILD) {
			return
		}
	}
}

func outcome(status syscall.WaitStatus) error {
	const notFound = 127 // as a shell or env(1) says it
	switch {
	case status.Signaled():
		return fmt.Errorf("ended by a signal (%v)", status.Signal())
	case status.ExitStatus() == notFound:
		return exit.Errorf(exit.Missing, "needs a program that is missing (exit status %d)", notFound)
	}
	return fmt.Errorf("ended with exit status %d", status.ExitStatus())
}

// family is the pids of the guard's living descendants, and of the rest of its session.
type family map[int]bool

func (f *family) find() {
	self, found := os.Getpid(), family{}
	for _, member := range process.Families(func(p process.Process) bool { return (*f)[p.PID] || p.Parent == self || p.Session == self }) {
		found[member.PID] = true
	}
	delete(found, self)
	*f = found
}

func (f *family) end() {
	f.find()
	f.signal(syscall.SIGTERM)
	for started, pause := time.Now(), time.Millisecond; len(*f) > 0 && time.Since(started) < termGrace+killGrace; pause = min(2*pause, 50*time.Millisecond) {
		time.Sleep(pause)
		if f.find(); time.Since(started) > termGrace {
			f.signal(syscall.SIGKILL)
		}
	}
}

func (f *family) signal(signal syscall.Signal) {
	for pid := range *f {
		_ = syscall.Kill(pid, signal)
	}
}
