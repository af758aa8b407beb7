package suite

import (
	"bytes"
	"context"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"kumi/lib/sibling"
	"kumi/lib/term"
)

// Call is what a program gets beside its arguments.
type Call struct {
	Stdin []byte
	Env   []string
}

// Ask runs a program with --json, and decodes its data, also on failure. Its stderr is dropped.
// When ctx ends it is told to stop, and has a moment to end what it started.
func (c Call) Ask(ctx context.Context, data any, name string, args ...string) error {
	path, err := sibling.Path(name)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, path, append([]string{"--json"}, args...)...)
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(c.Stdin), time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Env = slices.Concat(cmd.Environ(), c.Env, []string{sibling.CallerVariable + "=" + term.Program})
	return sibling.Envelope(ctx, cmd, data)
}
