// Package run calls pack and apply, which answer once and exit.
package run

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// JSON runs a sibling with --json, decodes its data, also on failure, and passes its warnings on.
func JSON(ctx context.Context, name, stdin string, args []string, data any) error {
	path, err := sibling.Path(name)
	if err != nil {
		return err
	}
	var said strings.Builder
	cmd := exec.CommandContext(ctx, path, append([]string{"--json"}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &said
	stdout, err := cmd.Output()
	stderr := said.String()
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
