// Package procs starts, watches and ends the processes below this one.
package procs

import (
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"kumi/lib/process"
)

const (
	// hangupGrace is how long processes may take to end by themselves.
	hangupGrace = 500 * time.Millisecond
	// killGrace ends the wait for what cannot be killed, such as a child of sudo.
	killGrace = 3 * time.Second
)

// Family is all the descendants of this process. It collects every child that
// ends, so nothing else in the process may wait for one.
type Family struct {
	adopts  bool
	mu      sync.Mutex
	watched map[int]chan int
}

// Adopt makes this process the parent of its orphaned descendants, where the system can.
func Adopt() *Family {
	f := &Family{adopts: process.AdoptOrphans(), watched: map[int]chan int{}}
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, syscall.SIGCHLD)
	go func() {
		for range ended {
			f.collect()
		}
	}()
	return f
}

// Start runs a program in a session of its own. The channel gets its exit
// status, or 128 and the number of the signal that killed it.
func (f *Family) Start(path string, args []string, attr *syscall.ProcAttr) (int, <-chan int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	attr.Sys.Setsid = true
	pid, err := syscall.ForkExec(path, args, attr)
	if err != nil {
		return 0, nil, err
	}
	f.watched[pid] = make(chan int, 1)
	return pid, f.watched[pid], nil
}

// collect reports whether any child is left.
func (f *Family) collect() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	for {
		var how syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &how, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if pid <= 0 {
			return err == nil
		}
		if watcher := f.watched[pid]; watcher != nil {
			delete(f.watched, pid)
			watcher <- process.Status(how)
		}
	}
}

// Members returns the descendants, and whatever else is in the given session.
func (*Family) Members(session int) []process.Process {
	self := os.Getpid()
	return process.Families(func(p process.Process) bool { return p.Parent == self || p.Session == session })
}

// End asks all Members to end, and kills those that do not. It reports
// whether there was any but the session's leader.
func (f *Family) End(session int) (others bool) {
	started := time.Now()
	var nextSearch time.Time
	asked := map[int]bool{}
	for pause := 200 * time.Microsecond; time.Since(started) < killGrace; pause = min(2*pause, 10*time.Millisecond) {
		hasChildren := f.collect()
		if f.adopts && !hasChildren {
			break
		}
		now := time.Now()
		if now.Before(nextSearch) {
			time.Sleep(pause)
			continue
		}
		members := f.Members(session)
		// A search reads every process on the machine, so the many shells of a stop --all must not keep at it.
		nextSearch = now.Add(min(10*time.Since(now), hangupGrace/5))
		if !hasChildren && len(members) == 0 {
			break
		}
		for _, member := range members {
			others = others || member.PID != session
			if time.Since(started) > hangupGrace {
				_ = syscall.Kill(member.PID, syscall.SIGKILL)
			} else if !asked[member.PID] {
				asked[member.PID] = true
				for _, request := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGCONT} {
					_ = syscall.Kill(member.PID, request)
				}
			}
		}
		time.Sleep(pause)
	}
	return others
}

// InGroup returns the processes of one process group.
func InGroup(group int) []process.Process {
	var members []process.Process
	for _, member := range process.List() {
		if member.Group == group {
			members = append(members, member)
		}
	}
	return members
}

// Interest is what a process is doing about a terminal's input.
type Interest int

// The kinds of Interest, weakest first.
const (
	Uninterested Interest = iota
	// Unknown is for a process that may not be inspected, such as sudo.
	Unknown
	// Polling is waiting for input or for something else.
	Polling
	// Reading is waiting for input alone.
	Reading
)

// GroupInterest returns the strongest Interest of a process group in the
// terminal at the given path. A group with a busy process has none.
func GroupInterest(group int, terminal string) Interest {
	strongest := Uninterested
	for _, member := range InGroup(group) {
		if member.Busy {
			return Uninterested
		}
		strongest = max(strongest, interest(member.PID, terminal))
	}
	return strongest
}
