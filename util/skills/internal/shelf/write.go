package shelf

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/skillset"
	"kumi/util/skills/internal/skill"
)

// stageName is where a skill is while it is incomplete. No scan looks into a folder whose name starts with a dot.
const stageName = ".kumi-staging"

// mostStaged keeps short the time between the look for a user's edits and the skill's replacement.
const mostStaged = 32

// Batch installs skills that wait for the disk together. Each goes in whole or not at all, whatever becomes of the others.
type Batch struct {
	*Store
	// Report is told what became of each skill, in order.
	Report func(Change, error)

	// release is set while the folder is locked.
	release func()
	waiting []*staged
}

// staged is a skill whose outcome is not told yet.
type staged struct {
	change Change
	err    error
	// fresh is its folder in the stage, if there is something to install.
	fresh   string
	flusher files.Flusher
}

// Put takes files as the skill that record names, and asks for their commit only if they are new. Finish must follow.
func (b *Batch) Put(ctx context.Context, record Record, content []skill.File, commit func() string) {
	if slices.ContainsFunc(b.waiting, func(other *staged) bool { return other.change.Name == record.Name }) {
		b.Finish()
	}
	next := &staged{}
	next.err = b.stage(ctx, next, record, content, commit)
	if b.waiting = append(b.waiting, next); len(b.waiting) == mostStaged {
		b.Finish()
	}
}

// Finish puts each skill in its place once it is on disk.
func (b *Batch) Finish() {
	waiting := b.waiting
	for _, each := range waiting {
		if err := each.flusher.Wait(); each.err == nil && err != nil {
			each.err = fmt.Errorf("cannot write %s: %w", each.change.Path, plain(err))
		}
		if each.err == nil && each.fresh != "" {
			each.err = replace(each.fresh, each.change.Path)
		}
	}
	if b.release != nil {
		b.release()
	}
	b.waiting, b.release = nil, nil
	for _, each := range waiting {
		b.Report(each.change, each.err)
	}
}

func (b *Batch) stage(ctx context.Context, next *staged, record Record, content []skill.File, commit func() string) (err error) {
	if b.release == nil {
		if err := b.makeFolder(); err != nil {
			return err
		}
		if b.release, err = b.lock(ctx, b.Folder.Path); err != nil {
			return err
		}
	}
	path, write := filepath.Join(b.Folder.Path, record.Name), false
	record.setFiles(content)
	if next.change, write, err = b.judge(path, &record); err != nil || !write {
		return err
	}
	record.Commit = commit()
	if next.change.Commit = record.Commit; b.DryRun {
		return nil
	}
	encoded, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return err
	}
	if next.fresh, err = inStage(path); err != nil {
		return err
	}
	for _, file := range append(content, skill.File{Path: skill.RecordName, Content: append(encoded, '\n')}) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := create(filepath.Join(next.fresh, file.Path), file, &next.flusher); err != nil {
			_ = os.RemoveAll(next.fresh) // the next skill may need its room
			return fmt.Errorf("cannot write %s in %s: %w", skill.Line(file.Path), path, plain(err))
		}
	}
	return nil
}

func (s *Store) makeFolder() error {
	switch {
	case s.DryRun:
		return nil
	case s.Folder.Scope == skillset.Project:
		return os.MkdirAll(s.Folder.Path, fs.ModePerm)
	}
	return os.MkdirAll(s.Folder.Path, dirs.DirMode)
}

// lock keeps other runs out of folder. It deletes the stage that a killed run left, and release deletes this run's.
func (s *Store) lock(ctx context.Context, folder string) (release func(), err error) {
	if s.DryRun {
		return func() {}, nil
	}
	lock, err := files.Lock(ctx, folder)
	if err != nil {
		return nil, err
	}
	stage := filepath.Join(folder, stageName)
	if _, err := os.Lstat(stage); err == nil {
		if err := os.RemoveAll(stage); err != nil {
			_ = lock.Close()
			return nil, fmt.Errorf("cannot write in %s: %w", folder, plain(err))
		}
	}
	return func() { _, _ = os.RemoveAll(stage), lock.Close() }, nil
}

// inStage makes the stage beside a skill, and returns the skill's path in it.
func inStage(path string) (string, error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(filepath.Join(folder, stageName), dirs.DirMode); err != nil {
		return "", fmt.Errorf("cannot write in %s: %w", folder, plain(err))
	}
	return filepath.Join(folder, stageName, filepath.Base(path)), nil
}

// create fails on a file that is there, as where a and A are one name.
func create(path string, file skill.File, flusher *files.Flusher) error {
	if err := os.MkdirAll(filepath.Dir(path), fs.ModePerm); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if file.Executable {
		mode = fs.ModePerm
	}
	output, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = output.Write(file.Content)
	flusher.Add(output)
	return err
}

// replace moves fresh to path, and what was there to the stage.
func replace(fresh, path string) error {
	if _, err := os.Lstat(path); err != nil {
		return os.Rename(fresh, path)
	}
	if exchange(fresh, path) == nil {
		return nil
	}
	// Network file systems have no exchange.
	aside := filepath.Join(filepath.Dir(fresh), ".old-"+filepath.Base(fresh))
	if err := os.Rename(path, aside); err != nil {
		return err
	}
	if err := os.Rename(fresh, path); err != nil {
		return errors.Join(err, os.Rename(aside, path))
	}
	return nil
}

// Remove deletes the skill that Locate found at path. Of a link, only the link goes.
func (s *Store) Remove(ctx context.Context, path string) (Change, error) {
	folder := filepath.Dir(path)
	change := Change{Name: filepath.Base(path), Action: "removed", Path: path}
	if !slices.ContainsFunc(s.Folders, func(known skillset.Folder) bool { return known.Path == folder }) {
		return change, fmt.Errorf("%s is a part of the collection %s, which kumi did not install; delete it yourself", path, folder)
	}
	release, err := s.lock(ctx, folder)
	if err != nil {
		return change, err
	}
	defer release()
	record := ReadRecord(path)
	if target, notLink := os.Readlink(path); notLink == nil {
		err = s.needForce(fmt.Sprintf("kumi did not install %s, a link to %s", path, skill.Line(target)), "deletes the link")
	} else if record == nil || folder != s.Folder.Path {
		err = s.needForce("kumi did not install "+path, "deletes it")
	} else if edits, failure := record.edits(path); failure != nil {
		err = failure
	} else if len(edits) > 0 {
		err = s.needForce(edited(path, edits), "deletes it")
	}
	if err != nil || s.DryRun {
		return change, err
	}
	aside, err := inStage(path)
	if err == nil {
		err = os.Rename(path, aside)
	}
	if err != nil {
		return change, err
	}
	return change, os.RemoveAll(filepath.Dir(aside))
}
