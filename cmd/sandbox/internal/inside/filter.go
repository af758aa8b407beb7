//go:build linux

package inside

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The offsets in struct seccomp_data. An argument's is that of its low half.
const (
	numberAt       = 0
	architectureAt = 4
	firstAt        = 16
	secondAt       = 24
)

// x32 marks the calls of another ABI on amd64.
const x32 = 0x40000000

type program = []unix.SockFilter

func load(offset uint32) program {
	return program{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}
func verdict(action uint32) program { return program{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }
func fail(errno unix.Errno) program { return verdict(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

func when(test uint16, value uint32, then ...program) program {
	body := slices.Concat(then...)
	return append(program{{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: uint8(len(body))}}, body...)
}

func is(value uint32, then ...program) program { return when(unix.BPF_JEQ, value, then...) }

func filter(architecture uint32, supervised, net bool) program {
	allow, ask := verdict(unix.SECCOMP_RET_ALLOW), verdict(unix.SECCOMP_RET_USER_NOTIF)
	onConnect, onListen, onGroupSignal := ask, ask, ask
	if !supervised {
		onConnect, onListen, onGroupSignal = allow, allow, fail(unix.EPERM)
	} else if net {
		onListen = allow
	}
	// In a user namespace of its own, a command could rearrange its mounts.
	noNamespace := slices.Concat(load(firstAt), when(unix.BPF_JSET, unix.CLONE_NEWUSER, fail(unix.EPERM)), allow)
	return slices.Concat(
		load(architectureAt), is(architecture,
			load(numberAt), when(unix.BPF_JGE, x32, fail(unix.ENOSYS)),
			is(unix.SYS_CONNECT, onConnect), is(unix.SYS_LISTEN, onListen),
			is(unix.SYS_KILL, load(firstAt), is(0, onGroupSignal), allow),
			is(unix.SYS_IOCTL, load(secondAt), is(unix.TIOCSTI, fail(unix.EPERM)), is(unix.TIOCLINUX, fail(unix.EPERM)), allow),
			is(unix.SYS_SOCKET, load(firstAt), is(unix.AF_VSOCK, fail(unix.EAFNOSUPPORT)), allow), // it has no namespaces
			is(unix.SYS_CLONE, noNamespace), is(unix.SYS_UNSHARE, noNamespace),
			// These two hide their arguments from a filter. Callers fall back on older calls.
			is(unix.SYS_CLONE3, fail(unix.ENOSYS)), is(unix.SYS_IO_URING_SETUP, fail(unix.ENOSYS)),
			// The kernel's keyrings hold the user's credentials.
			is(unix.SYS_KEYCTL, fail(unix.ENOSYS)), is(unix.SYS_ADD_KEY, fail(unix.ENOSYS)), is(unix.SYS_REQUEST_KEY, fail(unix.ENOSYS)),
			allow),
		verdict(unix.SECCOMP_RET_KILL_PROCESS))
}

// installFilter holds for the calling thread. It returns the descriptor on which calls wait for an answer, or -1.
func installFilter(net bool) (listener int, err error) {
	architecture, known := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !known {
		return -1, fmt.Errorf("there is no filter of system calls for %s", runtime.GOARCH)
	}
	install := func(supervised bool, flags uintptr) (int, unix.Errno) {
		code := filter(architecture, supervised, net)
		result, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags,
			uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]})))
		return int(result), errno
	}
	if CanSupervise() {
		// Without the second flag, which Linux 5.19 brought, a signal can make a call run twice.
		for _, flags := range []uintptr{unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0} {
			if listener, errno := install(true, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|flags); errno == 0 {
				return listener, nil
			}
		}
	}
	if _, errno := install(false, 0); errno != 0 {
		return -1, fmt.Errorf("cannot filter system calls: %w", errno)
	}
	return -1, nil
}

// CanSupervise reports whether the kernel lets a process make a call for its child: Linux 5.6 does, unless tracing is forbidden.
func CanSupervise() bool {
	if scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope"); len(scope) > 0 && scope[0] > '1' {
		return false
	}
	copied, err := descriptorOf(os.Getpid(), 0)
	if err == nil {
		_ = unix.Close(copied)
	}
	return err == nil
}

func descriptorOf(pid, descriptor int) (int, error) {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return -1, err
	}
	defer unix.Close(process)
	return unix.PidfdGetfd(process, descriptor, 0)
}
