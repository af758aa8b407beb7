package scan

import (
	"math"
	"time"

	"golang.org/x/sys/unix"
)

func fileTime() int64 { return time.Now().UnixNano() }

func bootTime() int64 {
	booted, err := unix.SysctlTimeval("kern.boottime")
	if err != nil {
		return math.MaxInt64
	}
	return booted.Nano()
}

// Predates reports whether path is a folder, or the only name of a file, that was made before that time, as far as is known.
// Setting a file's time back, as tar does, sets its birth back too, and then the two are equal.
func Predates(path string, began int64) bool {
	var stat unix.Stat_t
	return unix.Lstat(path, &stat) == nil && (stat.Nlink == 1 || stat.Mode&unix.S_IFMT == unix.S_IFDIR) && stat.Btim != stat.Mtim && isBefore(stat.Btim.Nano(), began)
}
