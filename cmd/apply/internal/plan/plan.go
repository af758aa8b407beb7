// Package plan works out in memory what a reply does to a tree, or why it is refused.
//
// It goes on after a block that fails, so that one refusal names all that the
// model must mend.
package plan

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"kumi/cmd/apply/internal/reply"
	"kumi/cmd/apply/internal/text"
	"kumi/cmd/apply/internal/tree"
	"kumi/lib/gitdiff"
)

// Plan is what a reply does.
type Plan struct {
	// Changes are by path; Files are the same as a person sees them, with a rename as one.
	Changes []tree.Change
	Files   []gitdiff.File
	// Skipped is how many blocks were already applied.
	Skipped int
	Notes   []string
}

// Refusal is an error that the model can mend.
type Refusal struct{ Kind, Message string }

func (r Refusal) Error() string { return r.Message }

// machineFault is an error that no other reply would avoid.
type machineFault struct{ error }

// Make returns the plan for a reply, a Refusal, or a fault of the machine.
func Make(ctx context.Context, root *tree.Tree, answer string, scope Scope) (*Plan, error) {
	if text.Count(answer) > text.MaxLines+1 {
		return nil, Refusal{"refused", fmt.Sprintf("the reply has more lines than the limit of %d; send it in parts", text.MaxLines)}
	}
	w, err := newWorkspace(root, scope)
	if err != nil {
		return nil, err
	}
	blocks := reply.Parse(answer, reply.Files{Known: w.knows, Holds: w.holds, FromTop: root.FromTop, Only: w.only()})
	if len(blocks) == 0 {
		return nil, Refusal{"no-block", "the reply has no edit; write the file's path, then these on lines of their own: " +
			"<<<<<<< TARGET, the old lines, =======, the new lines, >>>>>>> REPLACE"}
	}
	plan := &Plan{}
	var failures []string
	for i, block := range blocks {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		err := w.perform(block)
		if err == nil {
			continue
		}
		name := fmt.Sprintf("block %d (line %d of the reply)", i+1, block.Line)
		if block.Path != "" {
			name = fmt.Sprintf("%.300s: %s", gitdiff.Quote(block.Path), name)
		}
		if fault, ok := errors.AsType[machineFault](err); ok {
			return nil, fault.error
		}
		if errors.Is(err, errApplied) {
			plan.Skipped++
			plan.Notes = append(plan.Notes, name+" is already applied; skipped")
		} else {
			failures = append(failures, name+": "+err.Error())
		}
	}
	if len(failures) > 0 {
		return nil, refusal(failures, len(blocks))
	}
	w.collect(plan)
	if len(plan.Changes) == 0 && plan.Skipped == 0 {
		plan.Notes = append(plan.Notes, "the edits leave every file as it is")
	}
	return plan, nil
}

func refusal(failures []string, blocks int) Refusal {
	closing := "Nothing was changed."
	if blocks > 1 {
		closing = fmt.Sprintf("%d of %d blocks failed, and nothing was changed. Send all the blocks again, with those mended.", len(failures), blocks)
	}
	return Refusal{"refused", strings.Join(append(failures, closing), "\n")}
}

func (w *workspace) perform(block reply.Block) error {
	if block.Fault != "" {
		return errors.New(block.Fault)
	}
	at, err := w.open(block.Path)
	if err != nil {
		return err
	}
	if err := checkMasks(at, block); err != nil {
		return err
	}
	if block.Action == reply.Edit {
		return w.edit(at, block)
	}
	switch {
	case at.now == nil:
		return errNoFile
	case block.Action == reply.SetMode:
		at.now.setExecutable(block.Mode&0o100 != 0)
		return nil
	case w.root.IsLink(block.Path):
		return errors.New("the path is a symlink; remove or move it in the shell")
	case block.Action == reply.Rename:
		return w.rename(at, block.To)
	}
	return remove(at, block)
}

var errNoFile = errors.New("there is no such file; give its path from the root, or create it with an empty target")

func (w *workspace) rename(from *place, name string) error {
	to, err := w.open(name)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", gitdiff.Quote(name), err)
	case to == from:
		return nil
	case to.now != nil:
		return fmt.Errorf("%s exists, and a rename never overwrites; choose another name, or delete it first", gitdiff.Quote(name))
	}
	if err := w.makeRoom(to); err != nil {
		return err
	}
	to.now, from.now = from.now, nil
	return nil
}

func remove(at *place, block reply.Block) error {
	if target := withoutBOM(block.Target); len(target) > 0 {
		doc, err := at.now.document()
		if err != nil {
			return err
		}
		matches := doc.Find(target, nil)
		if len(matches) == 0 {
			return notFound(doc, target)
		}
		if !doc.Starts(matches[0]) || !doc.Ends(matches[0]) {
			return errors.New("the diff deletes the file, but the file has more lines than it removes; list them all, or none")
		}
	}
	at.now = nil
	return nil
}
