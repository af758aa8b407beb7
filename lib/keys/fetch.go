package keys

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// HandOver is the hidden command of `kumi key` that writes a secret to the pipe at
// descriptor 3. Stdout would be too easy a way onto a screen or into a conversation.
const HandOver = "hand-over"

// Fetch asks kumi for the secret's value.
func (s Secret) Fetch(ctx context.Context) (string, error) {
	kumi, err := sibling.Path("kumi")
	if err != nil {
		return "", err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer reader.Close()
	var complaint strings.Builder
	command := exec.CommandContext(ctx, kumi, "key", HandOver, string(s))
	command.Stderr, command.ExtraFiles = &complaint, []*os.File{writer}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // what Ctrl-C ends is the caller's to decide
	err = command.Start()
	_ = writer.Close()
	var value []byte
	if err == nil {
		value, err = io.ReadAll(reader)
		err = cmp.Or(command.Wait(), err)
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err == nil:
		return string(value), nil
	case complaint.Len() > 0:
		return "", wire.Failf(wire.KindConfig, "%s", strings.TrimPrefix(strings.TrimSpace(complaint.String()), "kumi: "))
	default:
		return "", wire.Failf(wire.KindConfig, "cannot read the key store: %s: %v; run kumi key list to see why", kumi, err)
	}
}
