// Package run calls pack and apply, which answer once and exit.
package run

import (
	"context"
	"fmt"
	"strings"

	"kumi/lib/sibling"
	"kumi/lib/term"
)

// JSON runs a sibling with --json, decodes its data, also on failure, and passes its warnings on.
func JSON(ctx context.Context, name, stdin string, args []string, data any) error {
	var said strings.Builder
	err := sibling.Call{Stdin: strings.NewReader(stdin), Stderr: &said}.Ask(ctx, data, name, args...)
	warnings := said.String()
	if err != nil { // its last words are the failure again, which the caller reports
		warnings, _, _ = strings.Cut(warnings, name+": "+strings.SplitN(err.Error(), "\n", 2)[0])
	}
	_, _ = fmt.Fprint(term.Stderr, warnings)
	return err
}
