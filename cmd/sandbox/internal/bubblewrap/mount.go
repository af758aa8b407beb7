//go:build linux

package bubblewrap

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// step is a system call's number and arguments.
type step [6]uintptr

// mountIn puts source, or with none an empty folder, read-only on target. Both paths are the sandbox's.
// The owner of a user namespace may do that, from a process of one thread, which no Go program is.
func mountIn(namespace *os.File, source, target string) error {
	owner, err := unix.IoctlRetInt(int(namespace.Fd()), unix.NS_GET_USERNS)
	if err != nil {
		return err
	}
	defer unix.Close(owner)
	var pinned runtime.Pinner
	defer pinned.Unpin()
	text := func(s string) uintptr {
		bytes := append([]byte(s), 0)
		pinned.Pin(&bytes[0])
		return uintptr(unsafe.Pointer(&bytes[0]))
	}
	const strict = unix.MS_RDONLY | unix.MS_NOSUID | unix.MS_NODEV
	steps := []step{{unix.SYS_SETNS, uintptr(owner), unix.CLONE_NEWUSER}, {unix.SYS_SETNS, namespace.Fd(), unix.CLONE_NEWNS}}
	if source == "" {
		steps = append(steps, step{unix.SYS_MOUNT, text("tmpfs"), text(target), text("tmpfs"), strict})
	} else {
		var from unix.Statfs_t // a remount must keep this flag, where it is set
		_ = unix.Statfs(target, &from)
		steps = append(steps, step{unix.SYS_MOUNT, text(source), text(target), 0, unix.MS_BIND | unix.MS_REC},
			step{unix.SYS_MOUNT, 0, text(target), 0, unix.MS_REMOUNT | unix.MS_BIND | strict | uintptr(from.Flags)&unix.MS_NOEXEC})
	}
	return runInChild(steps)
}

func runInChild(steps []step) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	every := make([]syscall.Signal, 64)
	for i := range every {
		every[i] = syscall.Signal(i + 1)
	}
	var child uintptr
	var errno syscall.Errno
	if err := withBlocked(every, func() error { child, errno = inChild(steps); return nil }); err != nil {
		return err
	}
	var status syscall.WaitStatus
	for err := error(syscall.EINTR); errno == 0 && errors.Is(err, syscall.EINTR); {
		_, err = syscall.Wait4(int(child), &status, 0, nil)
	}
	if errno == 0 && status != 0 {
		errno = syscall.Errno(status.ExitStatus())
	}
	if errno != 0 {
		return errno
	}
	return nil
}

// inChild forks. The child has no runtime, so it only makes the calls, and exits with the first error.
//
//go:nosplit
//go:norace
func inChild(steps []step) (uintptr, syscall.Errno) {
	child, _, errno := syscall.RawSyscall6(unix.SYS_CLONE, uintptr(syscall.SIGCHLD), 0, 0, 0, 0, 0)
	if child != 0 || errno != 0 {
		return child, errno
	}
	for i := 0; i < len(steps) && errno == 0; i++ {
		s := &steps[i]
		_, _, errno = syscall.RawSyscall6(s[0], s[1], s[2], s[3], s[4], s[5], 0)
	}
	for {
		_, _, _ = syscall.RawSyscall6(unix.SYS_EXIT_GROUP, uintptr(errno), 0, 0, 0, 0, 0)
	}
}
