// Package run calls pack and apply, which answer once and exit.
package run

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"syscall"

	"kumi/lib/exit"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Program returns the stdout of a sibling. Cancelling asks it to end, so that apply is never stopped halfway.
func Program(ctx context.Context, name, stdin string, args ...string) (stdout []byte, stderr string, err error) {
	path, err := sibling.Path(name)
	if err != nil {
		return nil, "", err
	}
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &said
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	stdout, err = cmd.Output()
	return stdout, said.String(), err
}

// JSON runs a sibling with --json, decodes its data, also on failure, and passes its warnings on.
func JSON(ctx context.Context, name, stdin string, args []string, data any) error {
	stdout, stderr, err := Program(ctx, name, stdin, append([]string{"--json"}, args...)...)
	envelope := struct {
		Data  any `json:"data"`
		Error *struct {
			Code    int    `json:"code"`
			Message string `json:"message"`
		} `json:"error"`
	}{Data: data}
	if decodeErr := wire.Decode(stdout, &envelope); decodeErr != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("%s failed: %w", name, cmp.Or(err, decodeErr)))
	}
	if envelope.Error == nil {
		_, _ = fmt.Fprint(term.Stderr, stderr)
		return nil
	}
	// Its last words are the failure again, which the caller reports.
	warnings, _, _ := strings.Cut(stderr, name+": "+strings.SplitN(envelope.Error.Message, "\n", 2)[0])
	_, _ = fmt.Fprint(term.Stderr, warnings)
	return exit.Errorf(envelope.Error.Code, "%s", envelope.Error.Message)
}
