// Package crash turns a panic into a report in the state folder and a one-line error.
package crash

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"kumi/lib/dirs"
	"kumi/lib/term"
	"kumi/lib/version"
)

// Recover stops a panic and sets *err, when deferred. The report leaves out
// the command line, which may hold a private prompt.
func Recover(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	summary, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
	log, openErr := dirs.OpenLog("crashes.log")
	if openErr != nil {
		*err = fmt.Errorf("crashed: %s; no report could be saved: %w", summary, openErr)
		return
	}
	defer log.Close()
	_, _ = fmt.Fprintf(log, "%s %s %s %s/%s\npanic: %v\n%s\n", time.Now().Format(time.RFC3339),
		term.Program, version.Number, runtime.GOOS, runtime.GOARCH, cause, debug.Stack())
	*err = fmt.Errorf("crashed: %s; this is a bug, please report it with %s", summary, log.Name())
}
