package settings

import (
	"context"
	_ "embed"
	"fmt"
	"os"

	"kumi/lib/config"
)

// Starter is a new file: all comments, so that it changes nothing.
//
//go:embed starter.toml
var Starter []byte

// File is the user's settings or a project's.
type File struct {
	config.File
	// NeedsTrust is set by a change that leaves a project's file out of force.
	NeedsTrust bool
}

// Open returns the user's file, or the nearest project's. Neither need exist.
func Open(project bool) (*File, error) {
	path, err := config.UserFile()
	if err != nil || !project {
		return &File{File: config.File{Path: path}}, err
	}
	file, err := config.ProjectFile(config.SettingsFile, path)
	return &File{File: file}, err
}

// Init writes Starter, unless the file has content.
func (f *File) Init(ctx context.Context) (created bool, err error) {
	err = f.replace(ctx, func(old []byte) ([]byte, error) {
		if created = len(old) == 0; created {
			return Starter, nil
		}
		return old, nil
	})
	return created && err == nil, err
}

func (f *File) replace(ctx context.Context, edit func(old []byte) ([]byte, error)) error {
	inForce, err := f.Change(ctx, true, edit)
	f.NeedsTrust = !inForce
	return err
}

func (f *File) change(ctx context.Context, edit func(*document) error) error {
	// A first try leaves no new folder behind when there is nothing to write.
	if _, err := os.Lstat(f.Path); err != nil {
		if content, err := f.edited(nil, edit); err != nil || content == nil {
			return err
		}
	}
	return f.replace(ctx, func(old []byte) ([]byte, error) { return f.edited(old, edit) })
}

func (f *File) edited(old []byte, edit func(*document) error) ([]byte, error) {
	text, table, err := config.Syntax(f.Path, old)
	if err != nil {
		return nil, err
	}
	doc := &document{text, table}
	if err := edit(doc); err != nil || doc.text == text {
		return old, err
	}
	if _, _, err := config.Syntax(f.Path, []byte(doc.text)); err != nil {
		return nil, fmt.Errorf("that change does not fit how %s is written; make it with kumi config edit", f.Path)
	}
	return []byte(doc.text), nil
}
