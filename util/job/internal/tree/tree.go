// Package tree ends the processes of a job.
package tree

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"syscall"
	"time"

	"kumi/lib/process"
)

const (
	// grace is how long a process may take to end by itself.
	grace = 2 * time.Second
	// Patience ends the wait for what cannot be killed, such as a child of sudo.
	Patience = 5 * time.Second
)

// Process is one that was there a moment ago.
type Process struct {
	pid int
	// ancestors start with the parent.
	ancestors []int
}

// End signals the processes that find returns until there are none, and reports whether it got there.
func End(find func() []Process) bool {
	asked := map[int]bool{}
	for began, pause := time.Now(), 2*time.Millisecond; time.Since(began) < Patience; pause = min(2*pause, 100*time.Millisecond) {
		processes := find()
		if len(processes) == 0 {
			return true
		}
		// A shell goes before its child, or it would go on to its next command.
		slices.SortFunc(processes, func(a, b Process) int { return cmp.Compare(len(a.ancestors), len(b.ancestors)) })
		// What a process starts once it has been asked to end is its cleaning up.
		cleansUp := func(p Process) bool {
			return slices.ContainsFunc(p.ancestors, func(pid int) bool { return asked[pid] })
		}
		overdue := time.Since(began) > grace
		if !overdue {
			processes = slices.DeleteFunc(processes, func(p Process) bool { return asked[p.pid] || cleansUp(p) })
		}
		for _, process := range processes {
			if asked[process.pid] = true; overdue {
				_ = syscall.Kill(process.pid, syscall.SIGKILL)
			} else {
				_, _ = syscall.Kill(process.pid, syscall.SIGTERM), syscall.Kill(process.pid, syscall.SIGCONT)
			}
		}
		time.Sleep(pause)
	}
	return len(find()) == 0
}

// Marked returns the other processes that were started with an entry in their environment.
func Marked(entry string) []Process {
	return slices.DeleteFunc(all(), func(p Process) bool {
		return p.pid == os.Getpid() || !bytes.Contains(append([]byte{0}, environment(p.pid)...), []byte("\x00"+entry+"\x00"))
	})
}

// Below returns the descendants of this process.
func Below() []Process {
	self := os.Getpid()
	if listsChildren() { // else each of a hundred jobs reads all of the machine's processes
		return descendants([]int{self})
	}
	return slices.DeleteFunc(all(), func(p Process) bool { return !slices.Contains(p.ancestors, self) })
}

// descendants returns those of the first in a line of ancestors.
func descendants(line []int) (found []Process) {
	for _, child := range children(line[0]) {
		if !slices.Contains(line, child) {
			found = append(append(found, Process{child, line}), descendants(slices.Concat([]int{child}, line))...)
		}
	}
	return found
}

func all() []Process {
	parent := map[int]int{}
	for _, listed := range process.List() {
		parent[listed.PID] = listed.Parent
	}
	var processes []Process
	for pid, above := range parent {
		process := Process{pid: pid}
		// A list that was read while it changed may hold a loop.
		for ; above > 0 && len(process.ancestors) < len(parent); above = parent[above] {
			process.ancestors = append(process.ancestors, above)
		}
		processes = append(processes, process)
	}
	return processes
}
