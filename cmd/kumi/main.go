// Command kumi runs the suite's programs by name, and hands all else to kumi-commands.
//
// It stands before every `kumi NAME`, so it imports nothing of kumi's: the
// start-up of those packages would double what it costs. It need not know its
// own commands either, since none has the name of a program.
package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

func main() {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		fail("cannot find kumi's programs: " + err.Error())
	}
	folder, env := filepath.Dir(self), os.Environ()
	if len(os.Args) > 1 && !strings.Contains(os.Args[1], "/") {
		_ = syscall.Exec(filepath.Join(folder, os.Args[1]), os.Args[1:], env) // kumi-commands says why not
	}
	commands := filepath.Join(folder, "kumi-commands")
	err = syscall.Exec(commands, os.Args, env)
	fail("cannot run " + commands + ": " + err.Error() + "; install kumi again")
}

func fail(message string) {
	const programMissing = 4
	_, _ = os.Stderr.WriteString("kumi: " + message + "\n")
	os.Exit(programMissing)
}
