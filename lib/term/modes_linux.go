package term

import "golang.org/x/sys/unix"

const (
	getModes, setModes = unix.TCGETS, unix.TCSETS
	noKey              = 0 // _POSIX_VDISABLE
)

// DiscardTyped drops what has been typed and not yet read.
func DiscardTyped(fd int) error { return unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCIFLUSH) }
