package keys

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// The hidden commands of `kumi key`. A secret passes through a pipe at descriptor 3:
// stdout would be too easy a way onto a screen or into a conversation.
const (
	HandOver = "hand-over"
	TakeOver = "take-over"
	Foresee  = "foresee"
	Discard  = "discard"
)

// ending follows a value that is to be stored, so that one whose sender was killed replaces nothing.
const ending = "\x00"

// Fetch asks kumi for the secret's value.
func (s Secret) Fetch(ctx context.Context) (string, error) {
	return askKumi(ctx, "", HandOver, string(s))
}

// Foresee returns where a login can go, given the store that was asked for or "".
func (s Secret) Foresee(ctx context.Context, asked Origin) (Origin, error) {
	store, err := askKumi(ctx, "", Foresee, string(s), string(asked))
	return Origin(store), err
}

// Keep has kumi store a login, whose value is text, and take it out of the other store.
func (s Secret) Keep(ctx context.Context, value string, store Origin) error {
	_, err := askKumi(ctx, value+ending, TakeOver, string(s), string(store))
	return err
}

// Receive is kumi's end of Keep.
func Receive(pipe io.Reader) (string, error) {
	sent, err := io.ReadAll(pipe)
	value, whole := strings.CutSuffix(string(sent), ending)
	if err != nil || !whole {
		return "", errors.New("the secret did not arrive whole, so nothing was stored")
	}
	return value, nil
}

// Discard has kumi take a login out of every store.
func (s Secret) Discard(ctx context.Context) error {
	_, err := askKumi(ctx, "", Discard, string(s))
	return err
}

// askKumi writes sent to the pipe, or if that is empty, returns what kumi writes to it.
func askKumi(ctx context.Context, sent string, args ...string) (string, error) {
	kumi, err := sibling.Path(sibling.KumiCommands)
	if err != nil {
		return "", err
	}
	ours, theirs, err := os.Pipe()
	if err != nil {
		return "", err
	}
	if sent != "" {
		ours, theirs = theirs, ours
	}
	defer ours.Close()
	var complaint strings.Builder
	command := exec.CommandContext(ctx, kumi, append([]string{"key"}, args...)...)
	command.Stderr, command.ExtraFiles = &complaint, []*os.File{theirs}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // what Ctrl-C ends is the caller's to decide
	err = command.Start()
	_ = theirs.Close()
	var received []byte
	if err == nil {
		if sent == "" {
			received, err = io.ReadAll(ours)
		} else {
			_, err = io.WriteString(ours, sent)
		}
		_ = ours.Close()
		err = cmp.Or(command.Wait(), err)
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err == nil:
		return string(received), nil
	case complaint.Len() > 0:
		return "", wire.Failf(wire.KindConfig, "%s", strings.TrimPrefix(strings.TrimSpace(complaint.String()), "kumi: "))
	default:
		return "", wire.Failf(wire.KindConfig, "cannot use the key store: %s: %v; run kumi key list to see why", kumi, err)
	}
}
