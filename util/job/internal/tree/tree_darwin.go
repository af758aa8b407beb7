package tree

import "golang.org/x/sys/unix"

// KeepOrphans reports that macOS has no way to.
func KeepOrphans() bool { return false }

func parents() map[int]int {
	parent := map[int]int{}
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range processes {
		parent[int(processes[i].Proc.P_pid)] = int(processes[i].Eproc.Ppid)
	}
	return parent
}

func environment(pid int) []byte {
	argumentsAndEntries, _ := unix.SysctlRaw("kern.procargs2", pid)
	return argumentsAndEntries
}
