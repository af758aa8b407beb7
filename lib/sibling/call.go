package sibling

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// windUp is how long a program that is told to stop may take to end what it started.
const windUp = time.Second

// Call is what a program gets beside its arguments. With the zero one, its stdin is empty and its stderr is dropped.
type Call struct {
	Dir    string
	Env    []string
	Stdin  io.Reader
	Stderr io.Writer
	// Detached keeps it from the terminal, and from the signals to this process group.
	Detached bool
}

// Command returns a run of the program called name, which is told to stop when ctx ends.
func (c Call) Command(ctx context.Context, name string, args ...string) (*exec.Cmd, error) {
	path, err := Path(name)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = c.Dir, c.Stdin, c.Stderr
	cmd.Env = slices.Concat(cmd.Environ(), []string{caller()}, c.Env)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: c.Detached}
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, windUp
	return cmd, nil
}

// Ask runs the program with --json, and decodes its data, also on failure.
func (c Call) Ask(ctx context.Context, data any, name string, args ...string) error {
	cmd, err := c.Command(ctx, name, append([]string{"--json"}, args...)...)
	if err != nil {
		return err
	}
	return Envelope(ctx, cmd, data)
}

func caller() string { return CallerVariable + "=" + cmp.Or(os.Getenv(CallerVariable), term.Program) }

// Envelope runs cmd, which has --json, and decodes its data, also on failure.
// Once ctx has ended, its cause is the failure: the program knows only of a signal.
func Envelope(ctx context.Context, cmd *exec.Cmd, data any) error {
	stdout, err := cmd.Output()
	envelope := struct {
		Data  any `json:"data"`
		Error *struct {
			Code    int    `json:"code"`
			Message string `json:"message"`
		} `json:"error"`
	}{Data: data}
	if decodeErr := wire.Decode(stdout, &envelope); decodeErr != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("%s failed: %w", filepath.Base(cmd.Path), cmp.Or(err, decodeErr)))
	}
	if envelope.Error == nil {
		return nil
	}
	return cmp.Or(context.Cause(ctx), exit.Errorf(envelope.Error.Code, "%s", envelope.Error.Message))
}
