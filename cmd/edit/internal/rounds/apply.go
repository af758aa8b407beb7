package rounds

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"kumi/cmd/edit/internal/run"
	"kumi/lib/term"
	"kumi/prompts"
)

// Change is what apply did to one file.
type Change struct {
	Path   string `json:"path"`
	Action string `json:"action"`
	From   string `json:"from,omitzero"`
}

func (j *Job) apply(ctx context.Context, reply string) error {
	args := append([]string{"--new", "--"}, j.Files.Edit...)
	if j.DryRun {
		args = append([]string{"--dry-run"}, args...)
	}
	var applied struct {
		Files []Change `json:"files"`
		Diff  string   `json:"diff"`
		Kind  string   `json:"kind"`
	}
	// The reply is known to be whole, which its last newline tells apply.
	// Once it is begun, apply is left to end: edit must know whether the files changed.
	err := cmp.Or(context.Cause(ctx), j.mayApply())
	if err == nil {
		err = run.JSON(context.WithoutCancel(ctx), "apply", reply+"\n", args, &applied)
	}
	switch {
	case applied.Kind == "no-block" && strings.HasPrefix(strings.TrimLeft(reply, " \n*#"), declining):
		return errors.New("the model made no edit, and says why above; answer it with edit -c -m TEXT")
	case applied.Kind != "":
		return mendable{err, prompts.Notice("edit-refused") + "\n\n" + err.Error()}
	case err != nil:
		return err
	}
	j.Changed = append(j.Changed, applied.Files...)
	if len(applied.Files) == 0 {
		term.Warn("the reply leaves the files as they are")
	}
	if j.DryRun {
		return j.show(applied.Diff)
	}
	for _, change := range applied.Files {
		j.Files.Follow(change.From, change.Path)
	}
	return cmp.Or(j.remember(ctx), j.show(applied.Diff))
}

// mayApply keeps a list that has become empty from meaning, to apply, every file.
func (j *Job) mayApply() error {
	if len(j.Files.Edit) == 0 {
		return errors.New("none of the files is left to change; name others")
	}
	return nil
}
