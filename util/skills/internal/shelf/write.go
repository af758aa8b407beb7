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

// Put installs files as the skill that record names, all of them or none.
func (s *Store) Put(ctx context.Context, record Record, content []skill.File) (Change, error) {
	path := filepath.Join(s.Folder.Path, record.Name)
	record.setFiles(content)
	if !s.DryRun {
		mode := fs.FileMode(dirs.DirMode)
		if s.Folder.Scope == skillset.Project {
			mode = fs.ModePerm
		}
		if err := os.MkdirAll(s.Folder.Path, mode); err != nil {
			return Change{}, err
		}
	}
	stage, release, err := s.lock(ctx, s.Folder.Path)
	if err != nil {
		return Change{}, err
	}
	defer release()
	change, write, err := s.judge(path, &record)
	if err != nil || !write || s.DryRun {
		return change, err
	}
	encoded, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return change, err
	}
	fresh := filepath.Join(stage, record.Name)
	for _, file := range append(content, skill.File{Path: skill.RecordName, Content: append(encoded, '\n')}) {
		if ctx.Err() != nil {
			return change, context.Cause(ctx)
		}
		if err := create(filepath.Join(fresh, file.Path), file); err != nil {
			return change, fmt.Errorf("cannot write %s in %s: %w", skill.Line(file.Path), path, plain(err))
		}
	}
	return change, replace(fresh, path)
}

// lock keeps other runs out of folder. The stage is empty, whatever a run that was killed left in it, and release deletes it.
func (s *Store) lock(ctx context.Context, folder string) (stage string, release func(), err error) {
	if s.DryRun {
		return "", func() {}, nil
	}
	lock, err := files.Lock(ctx, folder)
	if err != nil {
		return "", nil, err
	}
	stage = filepath.Join(folder, stageName)
	release = func() {
		_ = os.RemoveAll(stage)
		_ = lock.Close()
	}
	if err = os.RemoveAll(stage); err == nil {
		err = os.Mkdir(stage, dirs.DirMode)
	}
	if err != nil {
		release()
		return "", nil, fmt.Errorf("cannot write in %s: %w", folder, plain(err))
	}
	return stage, release, nil
}

// create fails on a file that is there, as where a and A are one name.
func create(path string, file skill.File) error {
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
	return errors.Join(err, output.Sync(), output.Close())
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
	aside := filepath.Join(filepath.Dir(fresh), ".old")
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
	stage, release, err := s.lock(ctx, folder)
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
	if err := os.Rename(path, filepath.Join(stage, change.Name)); err != nil {
		return change, err
	}
	return change, os.RemoveAll(stage)
}
