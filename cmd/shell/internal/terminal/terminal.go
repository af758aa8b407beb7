// Package terminal is a pty: it reads what programs write to it, and types into it.
package terminal

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"kumi/cmd/shell/internal/clean"
	"kumi/cmd/shell/internal/procs"
	"kumi/lib/exit"
	"kumi/lib/term"
)

const (
	width = 200
	// maxQueued is more than any system holds between a pty's two sides.
	maxQueued = 128 << 10
)

// Sink takes a terminal's output.
type Sink interface {
	Write(raw []byte)
	// Pace is called between reads, and may wait to slow the writers down.
	Pace()
}

// Terminal is an open pty.
type Terminal struct {
	// Device is the side that programs get.
	Device *os.File
	master *os.File
	raw    syscall.RawConn
	modes  *unix.Termios
	sink   Sink

	reading sync.Mutex
	buffer  [16 << 10]byte

	// typed is closed when all that was typed has been written; nil if nothing was.
	typed chan struct{}
}

// Open makes a terminal, and passes its output to sink until nothing holds it open.
func Open(sink Sink) (*Terminal, error) {
	blocking, device, err := pty.Open()
	if err != nil {
		return nil, fmt.Errorf("cannot open a terminal: %w; check that /dev/pts is mounted", err)
	}
	defer blocking.Close()
	t := &Terminal{Device: device, sink: sink}
	if t.modes, err = term.Modes(t.fd()); err == nil {
		err = t.takeMaster(blocking)
	}
	if err != nil {
		_ = device.Close()
		return nil, fmt.Errorf("cannot set up a terminal: %w", err)
	}
	// Without OPOST, lines end in \n alone and cross the pty many times as fast.
	t.modes.Oflag &^= unix.OPOST
	t.modes.Iflag = t.modes.Iflag&^unix.IXON | unix.IUTF8
	t.modes.Lflag |= unix.NOFLSH
	t.Reset()
	go t.pump()
	return t, nil
}

// takeMaster makes a copy that Go polls, so that it has deadlines and no read blocks.
func (t *Terminal) takeMaster(blocking *os.File) error {
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	err = unix.SetNonblock(fd, true)
	t.master = os.NewFile(uintptr(fd), "pty")
	t.raw, _ = t.master.SyscallConn()
	return err
}

func (t *Terminal) fd() int { return int(t.Device.Fd()) }

func (t *Terminal) pump() {
	defer t.master.Close()
	_ = t.raw.Read(func(fd uintptr) bool {
		for {
			t.sink.Pace()
			if n, err := t.read(fd); n == 0 {
				return !errors.Is(err, unix.EAGAIN)
			}
		}
	})
}

func (t *Terminal) read(fd uintptr) (int, error) {
	t.reading.Lock()
	defer t.reading.Unlock()
	for {
		n, err := unix.Read(int(fd), t.buffer[:])
		if n > 0 {
			t.sink.Write(t.buffer[:n])
		}
		if !errors.Is(err, unix.EINTR) {
			return max(n, 0), err
		}
	}
}

// Drain returns once the sink has all that was written before the call. A read
// waits for what is in transit before it says that there is nothing, so this
// needs no marker in the output, which a command could imitate or swallow.
func (t *Terminal) Drain() {
	_ = t.raw.Control(func(fd uintptr) {
		for total, n := 0, 1; n > 0 && total < maxQueued; total += n {
			n, _ = t.read(fd)
		}
	})
}

// Reset undoes stty, and drops input that no program has read.
func (t *Terminal) Reset() {
	if t.typed != nil {
		t.stopTyping()
		_ = term.DiscardTyped(t.fd())
	}
	_ = term.SetModes(t.fd(), t.modes)
	_ = unix.IoctlSetWinsize(t.fd(), unix.TIOCSWINSZ, &unix.Winsize{Row: clean.Height, Col: width})
	_ = resumeOutput(t.fd())
}

func (t *Terminal) stopTyping() {
	_ = t.master.SetWriteDeadline(time.Now())
	<-t.typed
	_ = t.master.SetWriteDeadline(time.Time{})
	t.typed = nil
}

// Type sends keys as fast as programs read them, and does not wait for that.
// A newline is the Enter key.
func (t *Terminal) Type(keys string) error {
	keys = strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(keys)
	if modes, err := term.Modes(t.fd()); err == nil && modes.Lflag&unix.ICANON != 0 {
		for line := range strings.SplitSeq(keys, "\r") {
			if len(line) > maxLine {
				return exit.Errorf(exit.Usage, "a terminal takes lines of at most %d bytes, so nothing was sent; put the text in a file", maxLine)
			}
		}
	}
	earlier, typed := t.typed, make(chan struct{})
	t.typed = typed
	go func() {
		defer close(typed)
		if earlier != nil {
			<-earlier
		}
		_, _ = t.master.WriteString(keys)
	}()
	return nil
}

// Foreground returns the process group that has the terminal, or 0.
func (t *Terminal) Foreground() int {
	var group int
	_ = t.raw.Control(func(fd uintptr) { group, _ = unix.IoctlGetInt(int(fd), unix.TIOCGPGRP) })
	return group
}

// Interest returns what the foreground is doing about input. For programs that
// cannot be inspected, the modes of a password prompt or line editor stand in.
func (t *Terminal) Interest() procs.Interest {
	group := t.Foreground()
	if group <= 0 {
		return procs.Uninterested
	}
	interest := procs.GroupInterest(group, t.Device.Name())
	if interest != procs.Unknown {
		return interest
	}
	const ordinary = unix.ECHO | unix.ICANON
	if modes, err := term.Modes(t.fd()); err == nil && modes.Lflag&ordinary != ordinary {
		return procs.Polling
	}
	return procs.Uninterested
}

// Release lets go of the terminal. Jobs that hold it can still write to it.
func (t *Terminal) Release() {
	if t.typed != nil {
		t.stopTyping()
	}
	_ = t.Device.Close()
}
