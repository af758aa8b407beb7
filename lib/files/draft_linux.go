package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// draftUnnamed needs a file system that has O_TMPFILE, and /proc.
func draftUnnamed(path string, mode fs.FileMode, fill func(*os.File) error) error {
	file, err := os.OpenFile(filepath.Dir(path), os.O_WRONLY|unix.O_TMPFILE, mode)
	if err != nil {
		return errors.ErrUnsupported
	}
	defer file.Close()
	if err := fill(file); err != nil {
		return err
	}
	if unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", file.Fd()), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW) != nil {
		return errors.ErrUnsupported
	}
	return nil
}
