package scan

import (
	"time"

	"golang.org/x/sys/unix"
)

// fileTime reads the clock that stamps files, which lags the usual one by up to a tick.
func fileTime() int64 { return clock(unix.CLOCK_REALTIME_COARSE) }

func bootTime() int64 { return time.Now().UnixNano() - clock(unix.CLOCK_BOOTTIME) }

func clock(id int32) int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(id, &now) // every kernel that Go runs on has both
	return now.Nano()
}

// Predates reports whether path is a folder, or the only name of a file, that was made before that time, as far as is known.
func Predates(path string, began int64) bool {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_NLINK|unix.STATX_TYPE, &stat)
	return err == nil && stat.Mask&unix.STATX_BTIME != 0 && (stat.Nlink == 1 || stat.Mode&unix.S_IFMT == unix.S_IFDIR) && isBefore(stat.Btime.Sec*1e9+int64(stat.Btime.Nsec), began)
}
