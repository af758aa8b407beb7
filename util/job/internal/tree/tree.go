// Package tree ends the processes of a job.
package tree

import (
	"bytes"
	"os"
	"syscall"
	"time"
)

const (
	// grace is how long a process may take to end by itself.
	grace = 2 * time.Second
	// Patience ends the wait for what cannot be killed, such as a child of sudo.
	Patience = 5 * time.Second
)

// End signals the processes that find returns until there are none, and reports whether it got there.
// Each pid is used in the moment after it was found.
func End(find func() []int) bool {
	asked := map[int]bool{}
	for began, pause := time.Now(), 2*time.Millisecond; time.Since(began) < Patience; pause = min(2*pause, 100*time.Millisecond) {
		pids := find()
		if len(pids) == 0 {
			return true
		}
		for _, pid := range pids {
			switch {
			case time.Since(began) > grace:
				_ = syscall.Kill(pid, syscall.SIGKILL)
			case !asked[pid]:
				_, _, asked[pid] = syscall.Kill(pid, syscall.SIGTERM), syscall.Kill(pid, syscall.SIGCONT), true
			}
		}
		time.Sleep(pause)
	}
	return len(find()) == 0
}

// Marked returns the other processes that were started with an entry in their environment.
func Marked(entry string) []int {
	var marked []int
	for pid := range parents() {
		if pid != os.Getpid() && bytes.Contains(append([]byte{0}, environment(pid)...), []byte("\x00"+entry+"\x00")) {
			marked = append(marked, pid)
		}
	}
	return marked
}

// Below returns the descendants of this process.
func Below() []int {
	parent, self := parents(), os.Getpid()
	var below []int
	for pid, above := range parent {
		// The count guards against a loop in a list that was read while it changed.
		for steps := 0; above != self && above > 1 && steps < len(parent); steps++ {
			above = parent[above]
		}
		if above == self {
			below = append(below, pid)
		}
	}
	return below
}
