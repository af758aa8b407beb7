package term

import "golang.org/x/sys/unix"

// Modes returns a terminal's modes.
func Modes(fd int) (*unix.Termios, error) { return unix.IoctlGetTermios(fd, getModes) }

// SetModes changes them at once.
func SetModes(fd int, modes *unix.Termios) error { return unix.IoctlSetTermios(fd, setModes, modes) }
