package process

import "golang.org/x/sys/unix"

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
