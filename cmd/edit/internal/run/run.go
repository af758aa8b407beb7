// Package run calls pack and apply, which answer once and exit.
package run

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"kumi/lib/sibling"
	"kumi/lib/term"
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
	err = sibling.Envelope(ctx, cmd, data)
	warnings := said.String()
	if err != nil { // its last words are the failure again, which the caller reports
		warnings, _, _ = strings.Cut(warnings, name+": "+strings.SplitN(err.Error(), "\n", 2)[0])
	}
	_, _ = fmt.Fprint(term.Stderr, warnings)
	return err
}
