package rounds

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"kumi/cmd/edit/internal/run"
	"kumi/lib/wire"
	"kumi/prompts"
)

func (j *Job) apply(ctx context.Context, reply string) error {
	if strings.HasPrefix(strings.TrimLeft(reply, " \n*#"), declining) { // any block in it is only a sample
		return errors.New("the model made no edit, and says why above; answer it with edit -c -m TEXT")
	}
	if j.awaitCheckpoint(ctx); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	args := append([]string{"--new", "--"}, j.Files.Paths...)
	if j.DryRun {
		args = append([]string{"--dry-run"}, args...)
	}
	var applied struct {
		Files   []wire.FileEdit `json:"files"`
		Diff    string          `json:"diff"`
		Kind    string          `json:"kind"`
		Skipped int             `json:"skipped"`
	}
	// The last newline tells apply that the reply is whole. Once begun, it is left to end, as edit must know what changed.
	switch err := run.JSON(context.WithoutCancel(ctx), "apply", reply+"\n", args, &applied); {
	case applied.Kind != "":
		return mendable{err, prompts.Notice("edit-refused") + "\n\n" + err.Error()}
	case err != nil:
		return err
	case len(applied.Files)+applied.Skipped == 0:
		return mendable{errors.New("the reply leaves the files as they are"), prompts.Notice("edit-idle")}
	}
	j.Changed = append(j.Changed, applied.Files...)
	for _, change := range applied.Files {
		if !j.DryRun && !slices.Contains(j.Files.Paths, change.Path) {
			j.Files.Made = append(j.Files.Made, change.Path)
		}
	}
	return cmp.Or(j.remember(ctx), j.show(applied.Diff))
}
