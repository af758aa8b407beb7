package sibling

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

// Envelope runs cmd, which has --json, and decodes its data, also on failure.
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
	return exit.Errorf(envelope.Error.Code, "%s", envelope.Error.Message)
}
