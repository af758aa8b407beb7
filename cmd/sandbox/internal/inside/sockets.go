//go:build linux

package inside

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"kumi/cmd/sandbox/internal/channel"
)

// From linux/unix_diag.h.
const (
	showName, showFile           = 1, 2
	nameAttribute, fileAttribute = 0, 1
	unixMessageSize              = 16
)

// ownSockets tells the Unix sockets that were made inside from the user's, which a visible folder may hold too.
type ownSockets struct {
	sharedNet bool
	// named are the device and inode of each --socket, and private the devices that nothing outside can write.
	named   [][2]uint64
	private []uint64
}

func findOwnSockets(setup channel.Setup) ownSockets {
	own := ownSockets{sharedNet: setup.Net}
	var stat unix.Stat_t
	for _, path := range setup.Sockets {
		if unix.Stat(path, &stat) == nil {
			own.named = append(own.named, [2]uint64{stat.Dev, stat.Ino})
		}
	}
	for _, path := range setup.Private {
		if unix.Stat(path, &stat) == nil {
			own.private = append(own.private, stat.Dev)
		}
	}
	return own
}

// hasName is for abstract names, which belong to a network namespace.
func (o ownSockets) hasName(name []byte) bool { return !o.sharedNet || o.has(nameAttribute, name) }

func (o ownSockets) hasFile(file int) bool {
	var stat unix.Stat_t
	if unix.Fstat(file, &stat) != nil {
		return false
	}
	if slices.Contains(o.private, stat.Dev) || slices.Contains(o.named, [2]uint64{stat.Dev, stat.Ino}) {
		return true
	}
	return o.has(fileAttribute, binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, uint32(stat.Ino)), deviceOf(file)))
}

// deviceOf returns the kernel's own number for a file system, which on btrfs is not what stat says.
func deviceOf(file int) uint32 {
	mount := strconv.Itoa(field("/proc/self/fdinfo/"+strconv.Itoa(file), "mnt_id"))
	mounts, _ := os.ReadFile("/proc/self/mountinfo")
	for line := range strings.Lines(string(mounts)) {
		var parent, major, minor uint32
		if rest, found := strings.CutPrefix(line, mount+" "); found {
			_, _ = fmt.Sscanf(rest, "%d %d:%d", &parent, &major, &minor)
			return major<<20 | minor
		}
	}
	return 0
}

// has reports whether a socket of the sandbox's has this attribute.
func (o ownSockets) has(attribute uint16, value []byte) bool {
	request := make([]byte, 24) // struct unix_diag_req
	request[0] = unix.AF_UNIX
	binary.NativeEndian.PutUint32(request[4:], ^uint32(0))
	binary.NativeEndian.PutUint32(request[12:], showName|showFile)
	for _, socket := range listSockets(request) {
		for rest := socket[unixMessageSize:]; len(rest) >= 4; {
			size := int(binary.NativeEndian.Uint16(rest))
			if binary.NativeEndian.Uint16(rest[2:]) == attribute && bytes.Equal(rest[4:size], value) &&
				(!o.sharedNet || isHeldInside(binary.NativeEndian.Uint32(socket[4:]))) {
				return true
			}
			rest = rest[min((size+3)&^3, len(rest)):]
		}
	}
	return false
}

func isHeldInside(inode uint32) bool {
	wanted := fmt.Sprintf("socket:[%d]", inode)
	for _, pid := range others() {
		folder := fmt.Sprintf("/proc/%d/fd/", pid)
		descriptors, _ := os.ReadDir(folder)
		for _, descriptor := range descriptors {
			if target, _ := os.Readlink(folder + descriptor.Name()); target == wanted {
				return true
			}
		}
	}
	return false
}

// listSockets asks sock_diag(7), which takes a hundredth of the time of /proc/net/tcp.
func listSockets(request []byte) (sockets [][]byte) {
	kernel, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil
	}
	defer unix.Close(kernel)
	head, _ := binary.Append(nil, binary.NativeEndian, unix.NlMsghdr{
		Len: uint32(unix.SizeofNlMsghdr + len(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP,
	})
	if _, err := unix.Write(kernel, append(head, request...)); err != nil {
		return nil
	}
	for buffer := make([]byte, 32<<10); ; {
		size, err := unix.Read(kernel, buffer)
		if err != nil {
			return sockets
		}
		messages, _ := syscall.ParseNetlinkMessage(buffer[:size])
		for _, message := range messages {
			if message.Header.Type != unix.SOCK_DIAG_BY_FAMILY {
				return sockets
			}
			sockets = append(sockets, bytes.Clone(message.Data))
		}
	}
}
