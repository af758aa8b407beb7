package main

import "golang.org/x/sys/unix"

// widenPipe lets pack and its reader run side by side, where the usual 64 KB has them take turns.
func widenPipe() {
	_, _ = unix.FcntlInt(uintptr(unix.Stdout), unix.F_SETPIPE_SZ, 1<<20) // stdout may be no pipe
}
