package tree

import (
	"bytes"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// KeepOrphans makes a process that loses its parent stay Below this one, and reports whether it will.
func KeepOrphans() bool { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == nil }

// parents maps each process to its parent.
func parents() map[int]int {
	parent := map[int]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if afterName := bytes.SplitN(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" "), 4); len(afterName) == 4 {
			parent[pid], _ = strconv.Atoi(string(afterName[2]))
		}
	}
	return parent
}

func environment(pid int) []byte {
	entries, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return entries
}
