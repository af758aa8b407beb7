package scripttest

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/process"
)

// terminal runs a shell command on a terminal of its own, and types each KEYS
// once its TEXT has appeared. Stdout gets the screen, and then the exit status.
func terminal(ts *testscript.TestScript, negated bool, args []string) {
	need(ts, !negated && len(args)%2 == 1, "terminal COMMAND [TEXT KEYS]…")
	cmd := exec.Command("sh", "-c", args[0])
	cmd.Dir = ts.MkAbs(".")
	ts.Check(ts.Exec("sh", "-c", "env >$WORK/.environment")) // testscript has no way to list it
	cmd.Env = strings.Split(ts.ReadFile(ts.Getenv("WORK")+"/.environment")+"TERM=xterm", "\n")
	tty, err := pty.Start(cmd)
	ts.Check(err)
	defer tty.Close()
	defer time.AfterFunc(30*time.Second, func() { _ = cmd.Process.Kill() }).Stop()

	var screen []byte
	script, seen := args[1:], 0
	for buffer := make([]byte, 4096); err == nil; {
		var n int
		n, err = tty.Read(buffer)
		screen = append(screen, buffer[:n]...)
		for len(script) > 0 && bytes.Contains(screen[seen:], []byte(script[0])) {
			if script[1] == "" { // what follows it may have come in the same read
				seen += bytes.Index(screen[seen:], []byte(script[0])) + len(script[0])
			} else {
				seen = len(screen)
				_, err = tty.WriteString(unescape(script[1]))
			}
			script = script[2:]
		}
	}
	_ = cmd.Wait()
	last, _ := io.ReadAll(tty) // Linux can report the end of a terminal just before its last output
	screen = append(screen, last...)
	status := process.Status(cmd.ProcessState.Sys().(syscall.WaitStatus))
	_, _ = fmt.Fprintf(ts.Stdout(), "%sexit %d\n", bytes.ReplaceAll(screen, []byte("\r\n"), []byte("\n")), status)
	if len(script) > 0 {
		ts.Fatalf("%q never appeared in:\n%s", script[0], screen)
	}
}
