package plan

import "golang.org/x/sys/unix"

// toEnter opens a folder that need not be readable.
const toEnter = unix.O_PATH

// hasExactTimes knows the local file systems. Over a network or FUSE, a folder's time may lag behind its content.
func hasExactTimes(path string) bool {
	const zfs = 0x2fc12fc1
	var system unix.Statfs_t
	_ = unix.Statfs(path, &system)
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfs:
		return true
	}
	return false
}
