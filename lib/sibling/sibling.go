// Package sibling finds and starts kumi's other programs.
//
// They are looked up beside the running executable and never on PATH, because
// llm and chat are also the names of other people's programs.
package sibling

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"kumi/lib/exit"
	"kumi/lib/rpc"
)

// exitGrace is how long a coprocess may take to save its work and exit.
const exitGrace = 10 * time.Second

// CallerVariable names the program that the user ran, for the ledger of usage.
const CallerVariable = "KUMI_CALLER"

// KumiCommands is the program behind kumi's own commands. Whoever waits for one saves a start by running it directly.
const KumiCommands = "kumi-commands"

// Dir returns the folder that holds kumi's programs.
func Dir() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", fmt.Errorf("cannot find kumi's programs: %w", err)
	}
	return filepath.Dir(self), nil
}

// Path returns where the program called name is.
func Path(name string) (string, error) {
	dir, err := Dir()
	if err != nil {
		return "", err
	}
	path, err := exec.LookPath(filepath.Join(dir, filepath.Base(name)))
	if err != nil {
		return "", exit.Errorf(exit.Missing, "%s is missing from %s; run install.sh again", name, dir)
	}
	return path, nil
}

// Coprocess is a running program that takes requests.
type Coprocess struct {
	*rpc.Client
	// Last is the signal for one that does not exit by itself. It is SIGKILL, unless that would skip its cleaning up.
	Last  os.Signal
	cmd   *exec.Cmd
	stdin io.Closer
}

// Start runs `NAME --rpc`. A nil env means this process's own environment.
func Start(name string, env []string, flags ...string) (*Coprocess, error) {
	path, err := Path(name)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, append([]string{"--rpc"}, flags...)...)
	cmd.Env = env
	cmd.Env = append(cmd.Environ(), caller())
	return StartCommand(cmd)
}

// StartCommand runs cmd as a coprocess that shares this process's stderr, unless it has its own.
func StartCommand(cmd *exec.Cmd) (*Coprocess, error) {
	if cmd.Stderr == nil {
		cmd.Stderr = os.Stderr
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, exit.Errorf(exit.Missing, "cannot start %s: %w", cmd.Path, err)
	}
	return &Coprocess{rpc.NewClient(filepath.Base(cmd.Path), stdout, stdin), os.Kill, cmd, stdin}, nil
}

// EndInput tells the coprocess to exit. Close must follow.
func (c *Coprocess) EndInput() { _ = c.stdin.Close() }

// Close tells the coprocess to exit, and waits until it has.
func (c *Coprocess) Close() error {
	c.EndInput()
	if c.Stuck() {
		_ = c.cmd.Process.Signal(c.Last)
	}
	overdue := time.AfterFunc(exitGrace, func() { _ = c.cmd.Process.Signal(c.Last) })
	defer overdue.Stop()
	if err := c.cmd.Wait(); err != nil {
		return fmt.Errorf("%s did not end cleanly: %w", filepath.Base(c.cmd.Path), err)
	}
	return nil
}
