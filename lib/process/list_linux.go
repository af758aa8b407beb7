package process

import (
	"bytes"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// AdoptOrphans makes this process the parent of its orphaned descendants, and reports whether it will be.
func AdoptOrphans() bool { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == nil }

// List returns every process.
func List() []Process {
	var processes []Process
	for _, pid := range NumbersIn("/proc") {
		fields := statOf(pid)
		const state, parent, group, session, threads = 0, 1, 2, 3, 17
		if len(fields) <= threads || fields[state] == "Z" && fields[threads] == "1" {
			continue
		}
		number := func(field int) int {
			n, _ := strconv.Atoi(fields[field])
			return n
		}
		processes = append(processes, Process{pid, number(parent), number(group), number(session), fields[state] == "R" || fields[state] == "D"})
	}
	return processes
}

// StartTime tells a process from an earlier one with the same number. It is "" for one that has gone.
func StartTime(pid int) string {
	const started = 19
	if fields := statOf(pid); len(fields) > started {
		return fields[started]
	}
	return ""
}

// statOf returns the fields after the name, which may hold spaces and brackets.
func statOf(pid int) []string {
	// os.ReadFile would make more than twice the calls, for each process on the machine.
	file, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(file)
	var buffer [1024]byte
	size, _ := unix.Read(file, buffer[:])
	stat := buffer[:max(size, 0)]
	return strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
}
