package tree

import "golang.org/x/sys/unix"

func environment(pid int) []byte {
	argumentsAndEntries, _ := unix.SysctlRaw("kern.procargs2", pid)
	return argumentsAndEntries
}

func listsChildren() bool { return false }

func children(int) []int { return nil }
