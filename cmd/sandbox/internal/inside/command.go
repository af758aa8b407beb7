//go:build linux

package inside

import (
	"errors"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// sameSignal is how close in time two signals are, if they were one that went to the whole process group.
const sameSignal = 40 * time.Millisecond

// command shares the caller's process group, so the terminal treats it as it would treat it unconfined.
type command struct {
	pid     int
	signals <-chan os.Signal
	// heard holds when each signal last came to this process.
	heard sync.Map
}

func (c *command) noteSignals() {
	for signal := range c.signals {
		c.heard.Store(signal, time.Now())
	}
}

// pass sends on a signal that the half outside got, unless the command got it too.
func (c *command) pass(signal syscall.Signal) {
	asked := time.Now()
	time.Sleep(sameSignal)
	if when, ok := c.heard.Load(signal); ok && asked.Sub(when.(time.Time)) < 10*sameSignal && inCallersGroup(c.pid) {
		return
	}
	_ = syscall.Kill(c.pid, signal)
}

// inCallersGroup relies on that group's leader being outside, and so having no number here.
func inCallersGroup(pid int) bool {
	group, err := syscall.Getpgid(pid)
	return err == nil && group == 0
}

func (c *command) wait() (status syscall.WaitStatus) {
	for {
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if pid == c.pid || errors.Is(err, syscall.ECHILD) {
			return status
		}
	}
}

// others returns the processes in the sandbox but this one.
func others() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, _ := strconv.Atoi(entry.Name()); pid > 1 {
			pids = append(pids, pid)
		}
	}
	return pids
}
