package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/cmd/checkpoint/internal/compare"
	"kumi/cmd/checkpoint/internal/store"
	"kumi/lib/gitdiff"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func checkpointsOf(ctx context.Context, cmd *cli.Command) ([]store.Checkpoint, error) {
	workspace, err := findWorkspace(cmd)
	if err != nil {
		return nil, err
	}
	kept, err := store.Open(ctx, workspace, false)
	if kept == nil {
		return nil, err
	}
	defer kept.Close()
	return kept.List()
}

func list(ctx context.Context, cmd *cli.Command) error {
	checkpoints, err := checkpointsOf(ctx, cmd)
	if err != nil {
		return err
	}
	type row struct {
		ID    string    `json:"id"`
		Time  time.Time `json:"time"`
		Ended bool      `json:"ended"`
		Label string    `json:"label"`
	}
	var rows []row
	var text strings.Builder
	for _, c := range slices.Backward(checkpoints) {
		if c.Start == "" {
			term.Warn("checkpoint %s cannot be read", c.ID)
			continue
		}
		rows = append(rows, row{c.ID, c.Time, c.End != "", c.Label})
		status := "open"
		if c.End != "" {
			status = "ended"
		}
		fmt.Fprintf(&text, "%s\t%s\t%s\t%s\n", c.ID, c.Time.Local().Format(time.DateTime), status, term.Visible(strings.Join(strings.Fields(c.Label), " ")))
	}
	tool.SetData(ctx, "checkpoints", rows)
	_, err = io.WriteString(cmd.Writer, text.String())
	return err
}

func diff(ctx context.Context, cmd *cli.Command) error {
	ids := cmd.Args().Slice()
	if len(ids) == 0 {
		checkpoints, err := checkpointsOf(ctx, cmd)
		if err != nil {
			return err
		}
		if len(checkpoints) == 0 {
			return fmt.Errorf("this workspace has no checkpoint; make one with checkpoint save")
		}
		ids = []string{checkpoints[len(checkpoints)-1].ID}
	}
	w, named, err := open(ctx, cmd, ids)
	if err != nil {
		return err
	}
	defer w.Store.Close()
	spans, err := w.spans(named)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(spans, isOpen) {
		now, _, err := w.seeNow(ctx)
		if err != nil {
			return err
		}
		spans = endAt(spans, now)
	}
	w.Store.Close() // or a pager would hold up every save

	out, draw := cmd.Writer, func(text string) string { return text }
	if cmd.Bool("color") || !cmd.IsSet("color") && out == term.Stdout && term.Colours(os.Stdout) {
		if draw = gitdiff.Coloured; out == term.Stdout && term.Is(os.Stdout) {
			out = os.Stdout
		}
	}
	return compare.Diff(ctx, w.Store, w.Workspace, spans, func(text string) error {
		_, err := io.WriteString(out, draw(text))
		return err
	})
}
