// Package isolate keeps the measured programs off the network.
//
// A Go process cannot move all its threads into a new namespace, so bench
// starts a copy of itself in one.
package isolate

import (
	"errors"
	"fmt"
	"os"
)

// marker tells the copy which kind of namespace it is in.
const marker = "KUMI_BENCH_NAMESPACE"

// ErrUnavailable means that this machine allows no network namespace.
var ErrUnavailable = errors.New("no network namespace is available")

// Finished means that this process has nothing left to print: it should exit with Status.
type Finished struct{ Status int }

func (f Finished) Error() string { return fmt.Sprintf("exit status %d", f.Status) }

// Inside reports whether this process is the copy.
func Inside() bool { return os.Getenv(marker) != "" }

// Network describes what the measured programs can reach.
func Network() string {
	if !Inside() {
		return "the machine's own, since " + ErrUnavailable.Error()
	}
	return "loopback only, in a " + os.Getenv(marker)
}
