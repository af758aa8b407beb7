package socket

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"kumi/cmd/agent/internal/mask"
	"kumi/cmd/agent/internal/workspace"
	"kumi/lib/exit"
	"kumi/lib/process"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Outside runs commands that have been allowed out of the sandbox.
type Outside struct {
	// Env is the agent's own, since the shell's exports are the model's to choose.
	Env     []string
	Roots   []string
	Secrets *mask.Secrets
	// Links is the folder of the utilities, whose names mean the same outside.
	Links string
}

// Run runs one, with no terminal. Its output is masked before it goes back in, where it could be encoded.
func (o Outside) Run(ctx context.Context, request wire.Outside, emit rpc.Emit) (wire.OutsideEnded, error) {
	folders := o.searchPath()
	program := request.Argv[0]
	if !strings.Contains(program, "/") {
		all := append([]string{o.Links}, folders...)
		found := slices.IndexFunc(all, func(folder string) bool {
			_, err := exec.LookPath(filepath.Join(folder, program))
			return err == nil && folder != ""
		})
		if found < 0 {
			return wire.OutsideEnded{}, exit.Errorf(exit.Missing, "%s is not on the user's PATH; for a program in the workspace, give its path", program)
		}
		program = filepath.Join(all[found], program)
	}
	stdout, err := startRelay(o.Secrets.Stream(), emit, false)
	if err != nil {
		return wire.OutsideEnded{}, err
	}
	stderr, err := startRelay(o.Secrets.Stream(), emit, true)
	if err != nil {
		return wire.OutsideEnded{}, errors.Join(err, finish(stdout))
	}
	cmd := exec.CommandContext(ctx, program, request.Argv[1:]...)
	cmd.Args[0], cmd.Dir = request.Argv[0], request.Dir
	cmd.Env = append(slices.Clone(o.Env), "PATH="+strings.Join(folders, ":"), "PWD="+request.Dir)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(request.Stdin), stdout.in, stderr.in
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	err = cmd.Run()
	unsent := finish(stdout, stderr)
	if cmd.ProcessState == nil {
		return wire.OutsideEnded{}, err
	}
	if ctx.Err() != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		return wire.OutsideEnded{}, context.Cause(ctx)
	}
	status := process.Status(cmd.ProcessState.Sys().(syscall.WaitStatus))
	return wire.OutsideEnded{Status: status}, unsent
}

// searchPath leaves out the folders in which the model could have put a git or ssh of its own.
func (o Outside) searchPath() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool {
		resolved, err := filepath.EvalSymlinks(folder)
		return err != nil || !filepath.IsAbs(folder) || workspace.Holds(o.Roots, folder) || workspace.Holds(o.Roots, resolved)
	})
}
