package restore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/compare"
	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/scan"
	"kumi/cmd/checkpoint/internal/state"
	"kumi/cmd/checkpoint/internal/store"
)

// Check refuses a plan that would cross a git command, or destroy what the store has lost.
func (p *Plan) Check(roots *scan.Roots, from *store.Store) error {
	w := writer{roots: roots}
	defer w.close()
	for _, step := range p.Steps {
		e := step.Entry()
		if step.From.IsStored() && !from.Has(step.From.Content, step.From.Size) {
			from.Forget()
			return fmt.Errorf("the store had lost its copy of %s, so nothing was changed; run the restore again", e.Shown())
		}
		if role := e.Role(); role != gitdir.Ref && role != gitdir.Index && e.InGit() != "reftable/tables.list" {
			continue
		}
		for _, lock := range []string{e.Path + ".lock", e.GitFolder() + "/packed-refs.lock"} {
			var stat unix.Stat_t
			if name, err := w.enter(lock); err == nil && scan.StatAt(w.folder, name, &stat) == nil {
				return fmt.Errorf("git is at work, so nothing was changed; wait for it, or remove %s if none is running", state.Shown(lock))
			}
		}
	}
	return nil
}

// Carry does what it can of the plan. It returns the steps that it made, and says what failed.
func (p *Plan) Carry(roots *scan.Roots, from *store.Store) (done []compare.Change, failed []string) {
	w := writer{roots: roots, store: from, modes: map[string]uint32{}}
	defer w.close()
	var failures state.Remarks
	stopped := map[string]bool{}
	try := func(step compare.Change, action func(compare.Change) error) {
		path := step.Entry().Path
		folder, _ := state.Split(path)
		if stopped[path] || stopped[folder] && !p.now.Paths[folder].IsFolder() { // what stands there may be a symlink
			stopped[path] = true
			return
		}
		err := action(step)
		stopped[path] = err != nil
		switch {
		case errors.Is(err, errChanged), errors.Is(err, unix.ENOTEMPTY):
			p.leave(step)
		case err != nil:
			failures.Add("cannot restore ("+cause(err)+")", step.Entry().Shown())
		}
	}
	for _, step := range p.unpackings() {
		try(step.Change, func(compare.Change) error { return w.dropPacked(step.From, step.refs) })
	}
	for _, step := range slices.Backward(p.Steps) {
		if step.From != nil && (step.To == nil || step.From.IsFolder() != step.To.IsFolder()) {
			try(step, w.remove)
		}
	}
	for _, step := range p.Steps {
		if step.To.IsFolder() {
			try(step, w.makeFolder)
		}
	}
	// Objects come before the refs that need them and, going backwards, a pack before its index.
	for _, objects := range []bool{true, false} {
		for _, step := range slices.Backward(p.Steps) {
			if step.To != nil && !step.To.IsFolder() && objects == (step.To.Role() == gitdir.Object) {
				try(step, w.put)
			}
		}
	}
	for path, err := range w.setModes() {
		stopped[path] = true
		failures.Add("cannot restore ("+cause(err)+")", state.Shown(path))
	}
	return slices.DeleteFunc(slices.Clone(p.Steps), func(step compare.Change) bool { return stopped[step.Entry().Path] }), failures.Sentences()
}

func cause(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return err.Error()
}

// unpacking is the refs that must go from one packed-refs.
type unpacking struct {
	compare.Change
	refs map[string]bool
}

func (p *Plan) unpackings() map[string]unpacking {
	found := map[string]unpacking{}
	for _, step := range p.Steps {
		if !step.From.IsFile() || step.To.IsFile() || step.From.Role() != gitdir.Ref {
			continue
		}
		if path := step.From.GitFolder() + "/packed-refs"; p.now.Paths[path].IsHeld() && p.target.Paths[path] != nil {
			if found[path].refs == nil {
				found[path] = unpacking{compare.Change{From: p.now.Paths[path], To: p.now.Paths[path]}, map[string]bool{}}
			}
			found[path].refs[step.From.InGit()] = true
		}
	}
	return found
}

func (w *writer) dropPacked(packed *state.Entry, refs map[string]bool) error {
	content, err := w.store.Read(packed)
	kept := gitdir.WithoutRefs(content, refs)
	if err != nil || len(kept) == len(content) {
		return err
	}
	err = w.replace(compare.Change{From: packed, To: packed}, func(file *os.File) error {
		_, err := file.Write(kept)
		return err
	})
	if errors.Is(err, errChanged) {
		return errors.New("git changed it meanwhile")
	}
	return err
}
