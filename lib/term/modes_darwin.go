package term

import "golang.org/x/sys/unix"

const (
	getModes, setModes = unix.TIOCGETA, unix.TIOCSETA
	noKey              = 0xff // _POSIX_VDISABLE
)

// DiscardTyped drops what has been typed and not yet read.
func DiscardTyped(fd int) error { return unix.IoctlSetPointerInt(fd, unix.TIOCFLUSH, unix.TCIFLUSH) }
