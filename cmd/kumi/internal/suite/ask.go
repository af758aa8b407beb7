package suite

import (
	"bytes"
	"context"
	"os/exec"
	"syscall"
	"time"

	"kumi/lib/sibling"
	"kumi/lib/term"
)

// Ask runs a program with --json, and decodes its data, also on failure. Its stderr is dropped.
// When ctx ends it is told to stop, and has a moment to end what it started.
func Ask(ctx context.Context, stdin []byte, data any, name string, args ...string) error {
	path, err := sibling.Path(name)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, path, append([]string{"--json"}, args...)...)
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(stdin), time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Env = append(cmd.Environ(), sibling.CallerVariable+"="+term.Program)
	return sibling.Envelope(ctx, cmd, data)
}
