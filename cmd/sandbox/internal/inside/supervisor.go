//go:build linux

package inside

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"kumi/cmd/sandbox/internal/channel"
)

// call is struct seccomp_notif.
type call struct {
	id     uint64
	thread uint32
	_      uint32
	number int32
	_      uint32
	_      uint64
	args   [6]uint64
}

// answer is struct seccomp_notif_resp.
type answer struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

// idValid is SECCOMP_IOCTL_NOTIF_ID_VALID as older kernels have it, which newer ones take too.
const idValid = 0x80082102

// supervisor answers the calls that a filter cannot judge alone.
type supervisor struct {
	listener int
	own      ownSockets
	onListen func()
}

func newSupervisor(listener int, setup channel.Setup, onListen func()) *supervisor {
	return &supervisor{listener, findOwnSockets(setup), onListen}
}

func (s *supervisor) ioctl(request uintptr, argument unsafe.Pointer) unix.Errno {
	for {
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(s.listener), request, uintptr(argument)); errno != unix.EINTR {
			return errno
		}
	}
}

func (s *supervisor) serve() {
	defer unix.Close(s.listener) // calls then fail, and do not hang
	for {
		waiting := []unix.PollFd{{Fd: int32(s.listener), Events: unix.POLLIN}}
		if _, err := unix.Poll(waiting, -1); err != nil {
			continue
		} else if waiting[0].Revents&unix.POLLIN == 0 {
			return
		}
		var c call
		if s.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&c)) == 0 {
			go s.answer(c)
		}
	}
}

func (s *supervisor) answer(c call) {
	reply := answer{id: c.id}
	switch {
	case c.number == unix.SYS_CONNECT:
		if err := s.connect(c); err != nil {
			errno, ok := errors.AsType[unix.Errno](err)
			if !ok {
				errno = unix.EPERM
			}
			reply.errno = -int32(errno)
		}
	case c.number == unix.SYS_LISTEN:
		reply.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
		defer s.onListen()
	case inCallersGroup(int(c.thread)):
		// kill 0 would reach the group's members outside.
		for _, pid := range others() {
			if inCallersGroup(pid) {
				_ = syscall.Kill(pid, syscall.Signal(int32(c.args[1])))
			}
		}
	default:
		reply.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	}
	_ = s.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply))
}

// connect makes the call itself, from a copy of the address: the caller could change its own after the check.
func (s *supervisor) connect(c call) error {
	size := int(int32(c.args[2]))
	if size < 2 || size > unix.SizeofSockaddrAny+16 {
		return unix.EINVAL
	}
	socket, err := descriptorOf(processOf(c.thread), int(int32(c.args[0])))
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	address := make([]byte, size)
	local := []unix.Iovec{{Base: &address[0]}}
	local[0].SetLen(size)
	if n, err := unix.ProcessVMReadv(int(c.thread), local, []unix.RemoteIovec{{Base: uintptr(c.args[1]), Len: size}}, 0); err != nil || n != size {
		return unix.EFAULT
	}
	if errno := s.ioctl(idValid, unsafe.Pointer(&c.id)); errno != 0 {
		return errno // the number may be another process's by now
	}
	if name := address[2:]; binary.NativeEndian.Uint16(address) == unix.AF_UNIX && len(name) > 0 {
		if name[0] != 0 {
			path, _, _ := bytes.Cut(name, []byte{0})
			return s.connectToFile(socket, asSeenBy(c.thread, string(path)))
		}
		if !s.own.hasName(name) {
			return unix.ECONNREFUSED
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(socket), uintptr(unsafe.Pointer(&address[0])), uintptr(size)); errno != 0 {
		return errno
	}
	return nil
}

func (s *supervisor) connectToFile(socket int, path string) error {
	file, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(file)
	if !s.own.hasFile(file) {
		return unix.ECONNREFUSED
	}
	return unix.Connect(socket, &unix.SockaddrUnix{Name: "/proc/self/fd/" + strconv.Itoa(file)})
}

func asSeenBy(thread uint32, path string) string {
	if rest, found := strings.CutPrefix(path, "/proc/self/"); found {
		return fmt.Sprintf("/proc/%d/%s", thread, rest)
	}
	if !strings.HasPrefix(path, "/") {
		return fmt.Sprintf("/proc/%d/cwd/%s", thread, path)
	}
	return path
}

func processOf(thread uint32) int { return field(fmt.Sprintf("/proc/%d/status", thread), "Tgid") }

// field reads a number from one of the kernel's files of "name: value" lines.
func field(file, name string) int {
	content, _ := os.ReadFile(file)
	_, rest, _ := strings.Cut(string(content), "\n"+name+":")
	line, _, _ := strings.Cut(rest, "\n")
	number, _ := strconv.Atoi(strings.TrimSpace(line))
	return number
}
