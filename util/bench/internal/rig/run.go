package rig

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"kumi/util/bench/internal/provider"
)

const (
	runTimeout   = 3 * time.Minute
	quotedStderr = 200
)

// Milliseconds is a wall time.
type Milliseconds = float64

// InMilliseconds converts a duration.
func InMilliseconds(d time.Duration) Milliseconds { return float64(d) / float64(time.Millisecond) }

// Sample is what one run cost.
type Sample struct {
	Time Milliseconds `json:"time_ms"`
	// Peak is the resident memory of the client's largest process.
	Peak int64 `json:"peak_bytes"`
	provider.Traffic
	// HeldBack is how much text had not reached stdout when a pause ran out.
	HeldBack int `json:"held_back_bytes"`
}

// Outcome is what one run did. The next run overwrites its bytes.
type Outcome struct {
	Sample
	Stdout, LastRequest []byte
}

// Argv returns the client's command line.
func (r *Rig) Argv(client Client) ([]string, error) {
	path, err := r.folders.find(client)
	return slices.Concat(client.runner, []string{path}, client.args), err
}

// Command prepares client to run in the scratch home, unmeasured.
func (r *Rig) Command(ctx context.Context, client Client) (*exec.Cmd, error) {
	argv, err := r.Argv(client)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = r.Path(Workspace), r.env
	// In a session of its own it finds no terminal, and is one group to kill.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second
	return cmd, nil
}

// Run measures client while the provider plays script. Stdin arrives through
// a pipe, or is /dev/null if empty. A status other than 0 is an error.
func (r *Rig) Run(ctx context.Context, client Client, stdin string, script provider.Script) (Outcome, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, runTimeout, fmt.Errorf("still running after %v", runTimeout))
	defer cancel()
	cmd, err := r.Command(ctx, client)
	if err != nil {
		return Outcome{}, err
	}
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &r.stdout, &stderr
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	r.stdout.reset()
	r.Provider.Play(script)
	runtime.GC() // now, or it may take a core from the client

	outcome := Outcome{}
	if outcome.Sample, err = r.meter(cmd); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		if said := strings.TrimSpace(stderr.String()); said != "" {
			err = fmt.Errorf("%w, and stderr ends with %q", err, said[max(len(said)-quotedStderr, 0):])
		}
		return outcome, err
	}
	outcome.Stdout = r.stdout.bytes()
	outcome.Traffic, outcome.LastRequest = r.Provider.Seen()
	return outcome, nil
}

func (r *Rig) meter(cmd *exec.Cmd) (sample Sample, err error) {
	program := cmd.Path
	if cmd.Path, err = r.folders.find(Meter); err != nil {
		return sample, err
	}
	figures, toFigures, err := os.Pipe()
	if err != nil {
		return sample, err
	}
	defer figures.Close()
	cmd.Args, cmd.ExtraFiles = append([]string{cmd.Path, program}, cmd.Args[1:]...), []*os.File{toFigures}
	err = cmd.Run()
	_ = toFigures.Close()
	if err != nil {
		return sample, err
	}
	var elapsed time.Duration
	_, err = fmt.Fscan(figures, &elapsed, &sample.Peak)
	sample.Time = InMilliseconds(elapsed)
	return sample, err
}
