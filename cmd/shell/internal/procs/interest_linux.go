package procs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"kumi/lib/process"

	"golang.org/x/sys/unix"
)

// maxWatched bounds how many descriptors of one call are looked at.
const maxWatched = 1024

// olderCalls maps the calls that only amd64 has to those with the same arguments.
var olderCalls = map[uint64]uint64{7: unix.SYS_PPOLL, 23: unix.SYS_PSELECT6, 232: unix.SYS_EPOLL_PWAIT}

// interest looks at the system call in which each thread is blocked.
func interest(pid int, terminal string) Interest {
	proc := procDir(fmt.Sprintf("/proc/%d", pid))
	isTerminal := func(fd uint64) bool {
		target, _ := os.Readlink(fmt.Sprintf("%s/fd/%d", proc, fd))
		return target == terminal || target == "/dev/tty"
	}
	strongest := Uninterested
	for _, thread := range process.NumbersIn(string(proc) + "/task") {
		call, err := proc.blockedIn(thread)
		if err != nil {
			return Unknown
		}
		if call == nil {
			continue
		}
		if (call[0] == unix.SYS_READ || call[0] == unix.SYS_READV || call[0] == unix.SYS_SPLICE) && isTerminal(call[1]) {
			return Reading
		}
		if slices.ContainsFunc(proc.watchedBy(call), isTerminal) {
			strongest = Polling
		}
	}
	return strongest
}

type procDir string

// blockedIn returns the call's number and its arguments, or nil if there is no call.
func (p procDir) blockedIn(thread int) ([]uint64, error) {
	task := fmt.Sprintf("%s/task/%d", p, thread)
	line, err := os.ReadFile(task + "/syscall")
	if err != nil {
		if _, gone := os.Stat(task); errors.Is(gone, fs.ErrNotExist) {
			return nil, nil
		}
		return nil, err
	}
	fields := strings.Fields(string(line))
	if len(fields) < 7 {
		return nil, nil
	}
	call := make([]uint64, 3)
	for i := range call {
		call[i], _ = strconv.ParseUint(fields[i], 0, 64)
	}
	if newer, found := olderCalls[call[0]]; found && runtime.GOARCH == "amd64" {
		call[0] = newer
	}
	return call, nil
}

// watchedBy returns the descriptors whose input a select, poll or epoll call waits for.
func (p procDir) watchedBy(call []uint64) []uint64 {
	var watched []uint64
	switch call[0] {
	case unix.SYS_PSELECT6:
		count := min(call[1], maxWatched)
		set := p.memory(call[2], (count+7)/8)
		for fd := range min(count, uint64(8*len(set))) {
			if set[fd/8]&(1<<(fd%8)) != 0 {
				watched = append(watched, fd)
			}
		}
	case unix.SYS_PPOLL:
		const entrySize = 8
		for entry := range slices.Chunk(p.memory(call[1], entrySize*min(call[2], maxWatched)), entrySize) {
			if binary.NativeEndian.Uint16(entry[4:])&unix.POLLIN != 0 {
				watched = append(watched, uint64(binary.NativeEndian.Uint32(entry)))
			}
		}
	case unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2:
		info, _ := os.ReadFile(fmt.Sprintf("%s/fdinfo/%d", p, call[1]))
		for line := range strings.Lines(string(info)) {
			var fd, events uint64
			if n, _ := fmt.Sscanf(line, "tfd: %d events: %x", &fd, &events); n == 2 && events&unix.EPOLLIN != 0 && len(watched) < maxWatched {
				watched = append(watched, fd)
			}
		}
	}
	return watched
}

func (p procDir) memory(address, size uint64) []byte {
	file, err := os.Open(string(p) + "/mem")
	if err != nil {
		return nil
	}
	defer file.Close()
	content := make([]byte, size)
	if _, err := file.ReadAt(content, int64(address)); err != nil {
		return nil
	}
	return content
}
