package process

import (
	"bytes"
	"os"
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
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		// The name comes before these fields, and may hold spaces and brackets.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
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
