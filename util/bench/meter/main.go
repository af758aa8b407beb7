// Command meter runs a program, and writes its wall time in nanoseconds and
// its peak memory in bytes to descriptor 3.
//
// The kernel starts a child's peak at that of its parent, and bench holds far
// more memory than most clients. So this small program is their parent.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"

	"kumi/lib/process"
)

const figuresDescriptor = 3

func main() {
	status, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "meter:", err)
		os.Exit(1)
	}
	os.Exit(process.Status(status))
}

func run(argv []string) (status syscall.WaitStatus, err error) {
	if len(argv) == 0 {
		return 0, errors.New("no program given; use meter PATH [ARGUMENT…] 3>FILE")
	}
	syscall.CloseOnExec(figuresDescriptor)
	attributes := &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}}
	started := time.Now()
	pid, err := syscall.ForkExec(argv[0], argv, attributes)
	if err != nil {
		return 0, fmt.Errorf("cannot start %s: %w", argv[0], err)
	}
	var usage syscall.Rusage
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		_, err = syscall.Wait4(pid, &status, 0, &usage)
	}
	elapsed := time.Since(started)
	if err != nil {
		return 0, err
	}
	peak := usage.Maxrss
	if runtime.GOOS == "linux" {
		peak *= 1024 // macOS counts bytes, Linux kilobytes
	}
	_, err = fmt.Fprintln(os.NewFile(figuresDescriptor, "descriptor 3"), elapsed.Nanoseconds(), peak)
	return status, err
}
