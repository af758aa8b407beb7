// Package desktop finds and opens the user's browser.
package desktop

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// Browse returns when a browser has ended, which may be long after it has shown the address. By custom,
// BROWSER is a list of commands to try, in which %s may stand for the address.
func Browse(address string) (err error) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	for _, browser := range filepath.SplitList(cmp.Or(os.Getenv("BROWSER"), opener)) {
		words := strings.Fields(browser)
		if _, err := exec.LookPath(browser); err == nil || len(words) == 0 {
			words = []string{browser} // a path may have spaces
		}
		args := words[1:]
		if !strings.Contains(strings.Join(args, " "), "%s") {
			args = append(args, "%s")
		}
		for i, arg := range args {
			args[i] = strings.ReplaceAll(arg, "%s", address)
		}
		if err = Run(words[0], args...); err == nil {
			return nil
		}
	}
	return err
}

// Run runs a browser, which a Ctrl-C here does not close.
func Run(program string, args ...string) error {
	command := exec.Command(program, args...)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", program, err)
	}
	return nil
}
