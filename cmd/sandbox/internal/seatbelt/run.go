package seatbelt

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"kumi/cmd/sandbox/internal/job"
	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/term"
)

const program = "/usr/bin/sandbox-exec"

// Run returns how the command ended.
func Run(ctx context.Context, j job.Job, proxyPort int) (syscall.WaitStatus, error) {
	for path, content := range j.Plan.Files {
		if !strings.HasPrefix(path, j.Plan.Scratch+"/") {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), dirs.DirMode), os.WriteFile(path, content, dirs.FileMode)); err != nil {
			return 0, err
		}
	}
	profile := Profile(j.Plan, proxyPort)
	// A trial tells Seatbelt's failure from the command's.
	trial := exec.Command(program, "-p", profile, "/usr/bin/true")
	trial.Env = []string{}
	if said, err := trial.CombinedOutput(); err != nil {
		return 0, exit.Errorf(exit.Missing, "there is no confinement (%v: %s); Seatbelt needs %s, and cannot start inside another sandbox", err, strings.TrimSpace(string(said)), program)
	}
	cmd := exec.Command(program, slices.Concat([]string{"-p", profile, "--"}, j.Argv)...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = j.Plan.Env, os.Stdin, j.Stdout, os.Stderr, time.Second
	signals := job.Signals()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, func() { time.Sleep(job.Grace); _ = cmd.Process.Kill() })()
	go func() {
		for received := range signals {
			if isTyped := received == syscall.SIGINT || received == syscall.SIGQUIT; !isTyped || !term.Is(os.Stdin) {
				_ = cmd.Process.Signal(received)
			}
		}
	}()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.Sys().(syscall.WaitStatus), nil
}
