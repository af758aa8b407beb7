// Package workset holds the files of an edit, and has pack write them as a prompt.
package workset

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/cmd/edit/internal/run"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/prompts"
)

// Names are the files that may change, and those that are only shown.
type Names struct {
	Edit []string `json:"edit"`
	Read []string `json:"read,omitempty"`
}

// Set is Names with folders and globs spelled out.
type Set struct {
	Names
	// Editable and ReadOnly are the files as the model sees them, under their headings.
	Editable, ReadOnly string
}

// Gather reads the files. One that is named both ways may not change.
func Gather(ctx context.Context, names Names) (set *Set, err error) {
	set = &Set{}
	if set.ReadOnly, set.Read, err = pack(ctx, "read-only", names.Read); err != nil {
		return nil, err
	}
	for _, name := range names.Edit {
		if name, err = local(name); err != nil {
			return nil, err
		}
		set.Edit = append(set.Edit, name)
	}
	if err := set.Refresh(ctx); err != nil {
		return nil, err
	}
	if count := len(set.Edit); len(set.Read) > 0 {
		if set.Edit = slices.DeleteFunc(set.Edit, set.isReadOnly); len(set.Edit) == 0 {
			return nil, exit.Errorf(exit.Usage, "every FILE is also given with --read, so none may change; name one that may")
		} else if len(set.Edit) < count {
			err = set.Refresh(ctx)
		}
	}
	for _, name := range slices.DeleteFunc(slices.Clone(set.Edit), exists) {
		term.Warn("%s does not exist yet, and may be created", name)
	}
	return set, err
}

func (s *Set) isReadOnly(name string) bool {
	info, err := os.Stat(name)
	return err == nil && slices.ContainsFunc(s.Read, func(read string) bool {
		other, err := os.Stat(read)
		return err == nil && os.SameFile(info, other)
	})
}

// local refuses before the model is paid what apply would refuse after.
func local(name string) (string, error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(here, path)
	}
	relative, _ := filepath.Rel(here, path)
	inside := relative
	if target, err := filepath.EvalSymlinks(path); err == nil {
		here, _ = filepath.EvalSymlinks(here)
		if inside, _ = filepath.Rel(here, target); !filepath.IsLocal(relative) {
			relative = inside
		}
	}
	if name == "" || !filepath.IsLocal(inside) {
		return "", exit.Errorf(exit.Usage, "%q is not within the working directory; run edit from a folder that holds it", name)
	}
	return relative, nil
}

// Refresh reads the files that may change again.
func (s *Set) Refresh(ctx context.Context) (err error) {
	var present, absent []string
	for _, name := range s.Edit {
		if exists(name) || strings.ContainsAny(name, "*?") {
			present = append(present, name)
		} else if !slices.Contains(absent, name) {
			absent = append(absent, name)
		}
	}
	if s.Editable, present, err = pack(ctx, "editable", present); err != nil {
		return err
	}
	if s.Edit = append(present, absent...); len(absent) > 0 {
		s.Editable += prompts.Notice("absent") + "\n" + strings.Join(absent, "\n") + "\n\n"
	}
	return nil
}

// Follow keeps up with a change: a new file may be changed again, and one that has gone is forgotten.
func (s *Set) Follow(paths ...string) {
	for _, path := range paths {
		if s.Edit = slices.DeleteFunc(s.Edit, func(name string) bool { return name == path }); path != "" && exists(path) {
			s.Edit = append(s.Edit, path)
		}
	}
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

func pack(ctx context.Context, heading string, names []string) (prompt string, paths []string, err error) {
	if len(names) == 0 {
		return "", nil, nil
	}
	var packed struct {
		Text  string   `json:"text"`
		Files []string `json:"files"`
	}
	if err := run.JSON(ctx, "pack", "", append([]string{"--"}, names...), &packed); err != nil {
		return "", nil, err
	}
	return prompts.Notice(heading) + "\n" + packed.Text + "\n", packed.Files, nil
}
