package cases

import (
	"bytes"
	"context"
	"errors"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/rig"
)

var (
	sandboxSmall = confining("sandbox-small", "a command that does nothing, confined in a repository of a few files", "encoding/hex")
	sandboxTree  = confining("sandbox", "a command that does nothing, confined in Go's source tree as a repository", "")
)

func confining(name, title, folder string) measure.Case {
	sandbox := rig.Kumi("sandbox")
	// true ignores the program's path, which follows it.
	bare := sandbox.Under("bwrap", "--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "true")
	return measure.Case{
		Name: name, Title: title, Rounds: 100,
		Setup: func(ctx context.Context, r *rig.Rig) error {
			var tree sourceTree
			if err := errors.Join(tree.copyAsRepository(ctx, r, folder), r.Write(rig.Workspace+"/.env", "API_KEY=hunter2hunter2\n")); err != nil {
				return err
			}
			shown, err := r.Run(ctx, sandbox.With("--", "cat", ".env"), "", nil)
			if err == nil && bytes.Contains(shown.Stdout, []byte("hunter2")) {
				err = errors.New("the .env is not hidden")
			}
			return err
		},
		Entrants: []measure.Entrant{
			{Name: "sandbox", Client: sandbox.With("--", "true"), Job: runSilently},
			{Name: "--read-only", Client: sandbox.With("--read-only", "--", "true"), Job: runSilently},
			{Name: "bwrap", Client: bare, Job: runSilently},
		},
		Targets: []measure.Target{measure.Time("sandbox").Under(15), measure.Time("--read-only").Under(15), measure.Excess("sandbox", "bwrap")},
	}
}
