package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/skillset"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/util/skills/internal/shelf"
	"kumi/util/skills/internal/skill"
	"kumi/util/skills/internal/source"
)

// run is one install, update or remove. A skill that fails does not stop the others.
type run struct {
	cmd      *cli.Command
	store    *shelf.Store
	batch    shelf.Batch
	settings *config.Settings
	changes  []shelf.Change
	failures []error
}

func changing(action func(context.Context, *run) error) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		scope := skillset.User
		if cmd.Bool("project") {
			scope = skillset.Project
		} else if term.InAgent() {
			// In a sandbox it would seem to work, in a home folder that goes away.
			return fmt.Errorf("the agent's shell cannot change the user's skills; run %s", outside())
		}
		found, err := shelf.Open()
		if err != nil {
			return err
		}
		r := &run{cmd: cmd, changes: []shelf.Change{}}
		if r.store, err = found.Store(scope); err != nil {
			return err
		}
		r.store.Force, r.store.DryRun = cmd.Bool("force"), cmd.Bool("dry-run")
		r.batch = shelf.Batch{Store: r.store, Report: r.report}
		if r.settings, err = config.Load(); err != nil {
			return err
		}
		ctx, cancel := tool.WithTimeout(ctx, cmd, errors.New("the time is up; raise --timeout"))
		defer cancel()
		err = action(ctx, r)
		tool.SetData(ctx, "skills", r.changes)
		r.warnOfHidden()
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return r.verdict(err)
	}
}

// outside returns this command as the model must write it.
func outside() string {
	words := []string{"outside", "skills"}
	for _, word := range os.Args[1:] {
		word = source.Address{Location: word}.Public()
		if word == "" || strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789-_./:@=") != "" {
			word = term.ShellWord(word)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func (r *run) verdict(err error) error {
	if err != nil {
		r.failures = append(r.failures, err)
	}
	if len(r.failures) == 0 {
		return nil
	}
	if len(r.failures) == 1 {
		return r.failures[0]
	}
	var lines strings.Builder
	for _, failure := range r.failures {
		lines.WriteString("\n  " + failure.Error())
	}
	return exit.Errorf(exit.Status(r.failures[0]), "cannot %s %d of the skills:%s", r.cmd.Name, len(r.failures), lines.String())
}

// report prints what became of one skill, or keeps why nothing did.
func (r *run) report(change shelf.Change, err error) {
	if term.InAgent() && (errors.Is(err, syscall.EROFS) || errors.Is(err, os.ErrPermission)) {
		err = fmt.Errorf("%w; run %s", err, outside())
	}
	if err != nil {
		r.failures = append(r.failures, err)
		return
	}
	r.changes = append(r.changes, change)
	line := change.Action + " " + change.Name
	if r.store.DryRun && change.Action != "unchanged" {
		line = "would have " + line
	}
	if change.Source != "" {
		line += " from " + change.Source
	}
	if change.Commit != "" {
		line += fmt.Sprintf(" at %.12s", change.Commit)
	}
	if len(change.Changed) > 0 {
		line += " (" + shelf.Few(change.Changed) + ")"
	}
	_, _ = fmt.Fprintln(r.cmd.Writer, skill.Line(line+": "+change.Path))
}

// warnOfHidden says where a new skill hides another, or is hidden, and what takes a removed one's place.
func (r *run) warnOfHidden() {
	if len(r.changes) == 0 || r.store.DryRun {
		return
	}
	now, err := shelf.Open()
	if err != nil {
		return
	}
	for _, line := range now.Skipped {
		if !slices.Contains(r.store.Skipped, line) {
			term.Warn("%s", line)
		}
	}
	for _, change := range r.changes {
		if other := now.Find(change.Name); change.Action == "removed" && other != nil {
			term.Warn("there is still a skill %s, in %s", change.Name, skill.Line(other.Path))
		}
	}
}

// locate returns the path of a skill of the run's scope, or "" and keeps why there is none.
func (r *run) locate(name string) string {
	if path := r.store.Locate(name); path != "" {
		return path
	}
	err := fmt.Errorf("there is no skill %.80q; see skills list", name)
	if other := r.store.Find(name); other != nil && other.Folder.Scope == skillset.Project {
		err = fmt.Errorf("%s is the project's skill; add --project", name)
	} else if other != nil {
		err = fmt.Errorf("%s is the user's skill; leave out --project", name)
	}
	r.failures = append(r.failures, err)
	return ""
}

func remove(ctx context.Context, r *run) error {
	for _, name := range unique(r.cmd.Args().Slice()) {
		if path := r.locate(name); path != "" {
			r.report(r.store.Remove(ctx, path))
		}
	}
	return nil
}

func unique(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
