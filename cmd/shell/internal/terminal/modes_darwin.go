package terminal

import "golang.org/x/sys/unix"

// maxLine is the longest line that the system takes in canonical mode.
const maxLine = 1023

func resumeOutput(fd int) error { return unix.IoctlSetInt(fd, unix.TIOCSTART, 0) }
