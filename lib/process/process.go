// Package process is what the programs that look after other processes share.
package process

import (
	"os"
	"strconv"
	"syscall"
)

// Process is one that had not ended a moment ago.
type Process struct {
	PID, Parent, Group, Session int
	// Busy means that it is computing, or waiting for a disk.
	Busy bool
}

// Families returns the processes that isHead chooses, and then their descendants, parents first.
func Families(isHead func(Process) bool) (members []Process) {
	children := map[int][]Process{}
	for _, p := range List() {
		if isHead(p) {
			members = append(members, p)
		} else {
			children[p.Parent] = append(children[p.Parent], p)
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i].PID]...)
		delete(children, members[i].PID)
	}
	return members
}

// Status is the number that a shell would report: the exit status, or 128 and the signal.
func Status(ended syscall.WaitStatus) int {
	if ended.Signaled() {
		return 128 + int(ended.Signal())
	}
	return ended.ExitStatus()
}

// KeepDescriptors has no child inherit what this process's caller left open, such as a pipe or flock(1)'s lock.
func KeepDescriptors() {
	for _, fd := range NumbersIn("/dev/fd") {
		if fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}

// Unread returns what is in a pipe from os.Pipe now, also after its deadline, and waits for no more.
func Unread(pipe *os.File) (rest []byte) {
	const largestPipe = 1 << 20
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			rest = make([]byte, largestPipe)
			n, _ := syscall.Read(int(fd), rest)
			rest = rest[:max(n, 0)]
		})
	}
	return rest
}

// NumbersIn returns the names in a folder that are numbers.
func NumbersIn(path string) []int {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	var numbers []int
	for _, name := range names {
		if n, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
