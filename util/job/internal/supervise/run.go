package supervise

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"kumi/lib/process"
	"kumi/lib/term"
	"kumi/util/job/internal/logfile"
	"kumi/util/job/internal/store"
	"kumi/util/job/internal/tree"
)

// lateOutput is how long a command's children, such as a tee, may take to follow it before they count as left behind.
const lateOutput = 250 * time.Millisecond

type supervisor struct {
	job    store.Job
	log    logfile.Writer
	output *os.File
	// exited gets the command's status, and childless is closed once no child is left.
	exited       chan int
	childless    chan struct{}
	keepsOrphans bool
	stopping     atomic.Bool
}

// Run is the supervisor. It lasts as long as any process of the job, and ends them all if ctx ends.
func Run(ctx context.Context, dir string) error {
	process.KeepDescriptors()
	job, err := store.Load(dir)
	s := &supervisor{job: job, log: logfile.Writer{Dir: dir}, exited: make(chan int, 1), childless: make(chan struct{})}
	if err == nil {
		err = s.start()
	}
	if err != nil {
		_, _ = os.Stdout.WriteString(err.Error())
		return err
	}
	copied := s.copyOutput()
	Tell(job, nil, false)
	_, _ = os.Stdout.WriteString(started)
	_, _ = os.Stdout.Close(), os.Stdin.Close()

	stopped := make(chan struct{})
	go func() {
		s.awaitStop(ctx)
		s.stopping.Store(true)
		for !tree.End(s.processes) {
			time.Sleep(tree.Patience) // stop has said by now that something is left
		}
		close(stopped)
	}()
	state := s.awaitEnd(copied)
	if err := job.End(state); err != nil {
		state.Status = new(LostStatus)
	}
	// The agent has the news before any waiter wakes, so a waiter's Seen always comes after it.
	Tell(job, state.Status, false)
	_ = syscall.Close(runningFD)

	select {
	case <-s.copyOutput():
	case <-stopped:
	}
	<-s.childless
	if s.stopping.Load() {
		<-stopped
	}
	return nil
}

func (s *supervisor) start() error {
	argvPipe := os.NewFile(argvFD, "argv")
	defer argvPipe.Close()
	text, _ := io.ReadAll(argvPipe)
	words, whole := strings.CutSuffix(string(text), "\x00")
	if !whole {
		return errors.New("the command did not arrive")
	}
	argv := strings.Split(words, "\x00")
	output, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	s.output, s.keepsOrphans = output, process.AdoptOrphans()
	command := exec.Command(argv[0], argv[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, input, input
	// With no terminal, Python would hold its output back, and a server's log stay empty.
	command.Env = append(os.Environ(), store.Variable+"="+s.job.Mark(), "PYTHONUNBUFFERED="+cmp.Or(os.Getenv("PYTHONUNBUFFERED"), "1"))
	// In a group of its own, a job's kill 0 spares the supervisor.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); errors.Is(err, syscall.ENOEXEC) {
		return errors.New("it is not a program; give it a #! line, or put its interpreter first")
	} else if err != nil {
		return err
	}
	go s.reap(command.Process.Pid)
	return nil
}

func (s *supervisor) reap(command int) {
	defer close(s.childless)
	for {
		var how syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &how, 0, nil); {
		case errors.Is(err, syscall.ECHILD):
			return
		case pid == command:
			s.exited <- process.Status(how)
			command = 0
		}
	}
}

// copyOutput fills the log until the output ends, or its deadline passes.
func (s *supervisor) copyOutput() <-chan error {
	_ = s.output.SetReadDeadline(time.Time{})
	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(&s.log, s.output)
		copied <- err
	}()
	return copied
}

// awaitEnd returns once the command has ended and all that it wrote is in the log.
func (s *supervisor) awaitEnd(copied <-chan error) store.State {
	state := store.State{Is: store.Exited, Status: new(<-s.exited), Ended: time.Now()}
	if s.stopping.Load() {
		state.Is = store.Stopped
		// A command that winds up cleanly has still not done its work.
		state.Status = new(cmp.Or(*state.Status, 128+int(syscall.SIGTERM)))
	}
	_ = s.output.SetReadDeadline(time.Now().Add(lateOutput))
	select {
	case <-s.childless:
	case <-time.After(lateOutput):
		state.Leftovers = true
	}
	if <-copied != nil {
		state.Leftovers = state.Leftovers || !s.keepsOrphans
		// On a busy machine the deadline may have passed with output still in the pipe.
		_, _ = s.log.Write(process.Unread(s.output))
	}
	if s.log.Err != nil {
		state.LogError = s.log.Err.Error()
	}
	return state
}

// awaitStop returns on job stop, on a signal, or when the agent has removed the
// folder: on macOS, its shell cannot find a process that has a session of its own.
func (s *supervisor) awaitStop(ctx context.Context) {
	asked := make(chan struct{})
	go func() {
		_, _ = os.NewFile(stopFD, "stop").Read(make([]byte, 1))
		close(asked)
	}()
	var ticks <-chan time.Time
	if term.InAgent() {
		ticks = time.Tick(2 * time.Second)
	}
	for {
		select {
		case <-asked:
			return
		case <-ctx.Done():
			return
		case <-ticks:
			if _, err := os.Stat(s.job.Dir); errors.Is(err, os.ErrNotExist) {
				return
			}
		}
	}
}

func (s *supervisor) processes() []tree.Process {
	if !s.keepsOrphans {
		return append(tree.Below(), tree.Marked(store.Variable+"="+s.job.Mark())...)
	}
	select {
	case <-s.childless:
		return nil
	default:
		return tree.Below()
	}
}
