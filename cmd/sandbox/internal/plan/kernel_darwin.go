package plan

import "golang.org/x/sys/unix"

const toEnter = unix.O_RDONLY

func hasExactTimes(path string) bool {
	var system unix.Statfs_t
	return unix.Statfs(path, &system) == nil && unix.ByteSliceToString(system.Fstypename[:]) == "apfs"
}
