package process

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// AdoptOrphans reports that macOS has no way to.
func AdoptOrphans() bool { return false }

// List returns every process.
func List() []Process {
	const zombie = 5
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var processes []Process
	for i := range all {
		pid := int(all[i].Proc.P_pid)
		if session, err := unix.Getsid(pid); err == nil && pid > 0 && all[i].Proc.P_stat != zombie {
			processes = append(processes, Process{PID: pid, Parent: int(all[i].Eproc.Ppid), Group: int(all[i].Eproc.Pgid), Session: session})
		}
	}
	return processes
}

// StartTime tells a process from an earlier one with the same number. It is "" for one that has gone.
func StartTime(pid int) string {
	process, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(process.Proc.P_starttime.Nano(), 10)
}
