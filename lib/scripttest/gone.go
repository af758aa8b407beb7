package scripttest

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// gonePatience is less than any command that a script leaves running would take.
const gonePatience = 20 * time.Second

// gone is `gone FILE…`: it waits for the end of the processes whose pids the
// files hold. Negated, it checks that they are alive.
func gone(ts *testscript.TestScript, negated bool, files []string) {
	for _, file := range files {
		pid, err := strconv.Atoi(strings.TrimSpace(ts.ReadFile(file)))
		ts.Check(err)
		for deadline := time.Now().Add(gonePatience); alive(pid) != negated; time.Sleep(5 * time.Millisecond) {
			if negated || time.Now().After(deadline) {
				ts.Fatalf("process %d of %s: alive is %v", pid, file, !negated)
			}
		}
	}
}

// alive counts a zombie as ended: in a container, nothing may reap an orphan.
func alive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}
