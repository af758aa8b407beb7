package cases

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/rig"
)

var (
	saver = rig.Kumi("checkpoint", "save")
	// shadowGit keeps the files, though not git's own state, in a repository beside the user's.
	shadowGit = inScript(saver, `export GIT_DIR=~/shadow GIT_WORK_TREE=. && { [ -d "$GIT_DIR" ] || git init -q; } && git add -A && git write-tree`)
)

var (
	checkpointTree  = saving("checkpoint", "Go's source tree as a repository, saved again after one edit", "", 200)
	checkpointSmall = saving("checkpoint-small", "a repository of a few files, saved again after one edit", "encoding/hex", 10)
)

func saving(name, title, folder string, most rig.Milliseconds) measure.Case {
	var edits int
	edit := func(r *rig.Rig) error {
		edits++
		return r.Write(rig.Workspace+"/edited.txt", fmt.Sprintf("edit %d\n%s", edits, strings.Repeat("filler\n", 100)))
	}
	// afterEdit checks with a command, which gets the printed ID, that the edit was saved.
	afterEdit := func(shows func(id string) rig.Client) measure.Job {
		return func(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
			if err := edit(r); err != nil {
				return rig.Sample{}, err
			}
			saved, err := r.Run(ctx, client, "", nil)
			if err != nil {
				return saved.Sample, err
			}
			id, want := strings.TrimSpace(string(saved.Stdout)), fmt.Appendf(nil, "edit %d\n", edits)
			if err := edit(r); err != nil {
				return saved.Sample, err
			}
			shown, err := r.Run(ctx, shows(id), "", nil)
			if err == nil && !bytes.Contains(shown.Stdout, want) {
				err = fmt.Errorf("%s lacks the edit", id)
			}
			return saved.Sample, err
		}
	}
	return measure.Case{
		Name: name, Title: title, Rounds: 20,
		Setup: func(ctx context.Context, r *rig.Rig) error {
			var tree sourceTree
			err := tree.copyAsRepository(ctx, r, folder)
			for _, client := range []rig.Client{saver, shadowGit} {
				if err == nil {
					_, err = r.Run(ctx, client, "", nil)
				}
			}
			return err
		},
		Entrants: []measure.Entrant{
			{Name: "checkpoint", Client: saver, Job: afterEdit(func(id string) rig.Client { return rig.Kumi("checkpoint", "diff", id) })},
			{Name: "git add -A", Client: shadowGit, Job: afterEdit(func(id string) rig.Client {
				return inScript(saver, "git --git-dir ~/shadow show "+id+":edited.txt")
			})},
		},
		Targets: []measure.Target{measure.Time("checkpoint").Under(most), measure.Speed("checkpoint", "git add -A")},
	}
}
