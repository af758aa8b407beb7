package config

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/term"
)

// File is the user's settings or servers, or a project's, as a place to make changes.
type File struct {
	Path string
	// Root is the folder that holds .kumi, and is empty for the user's.
	Root string
}

// ProjectFile returns the nearest project's file of that name, whose counterpart is at usersOwn.
// A new project starts at the top of the repository.
func ProjectFile(name, usersOwn string) (File, error) {
	here, err := unix.Getwd()
	if err != nil {
		return File{}, err
	}
	dir := cmp.Or(FindProject(), filepath.Join(cmp.Or(dirs.Repository(here), here), ".kumi"))
	file := File{filepath.Join(dir, name), filepath.Dir(dir)}
	// A clone could link these to the user's own file, and so have its settings written there.
	for _, path := range []string{dir, file.Path} {
		if target, err := filepath.EvalSymlinks(path); err == nil && target != path &&
			(!dirs.Within(file.Root, target) || files.Same(target, usersOwn) || files.Same(target, filepath.Dir(usersOwn))) {
			return File{}, exit.Errorf(exit.Config, "%s is a link out of the project; remove it, or edit the file yourself", path)
		}
	}
	return file, nil
}

// Read returns the content, trusted or not. A missing file has none.
func (f File) Read() ([]byte, error) {
	most := int64(maxUsersFile)
	if f.Root != "" {
		most = maxProjectFile
	}
	if _, err := os.Stat(f.Path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	content, err := files.ReadPlain(f.Path, most)
	if err != nil {
		return nil, exit.Errorf(exit.Config, "%w; mend or remove it", err)
	}
	return content, nil
}

// Change edits the file under a lock, so that no parallel change is lost, and reports whether the file is then in force.
// A project that was trusted, or was empty, is trusted after an edit that is the user's own, which an agent's never is.
func (f File) Change(ctx context.Context, usersOwn bool, edit func(old []byte) ([]byte, error)) (inForce bool, _ error) {
	dir, name := filepath.Dir(f.Path), filepath.Base(f.Path)
	if err := os.MkdirAll(dir, dirs.DirMode); err != nil {
		return false, err
	}
	lock, err := files.Lock(ctx, dir)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	if f.Root == "" {
		old, err := f.Read()
		if err == nil {
			_, err = f.rewrite(old, edit)
		}
		return true, err
	}
	project, err := ReadProject(dir)
	if err != nil {
		return false, exit.Errorf(exit.Config, "%w; mend or remove it", err)
	}
	trusted := len(project.Files) == 0 || project.Trusted()
	content, err := f.rewrite(project.Files[name], edit)
	if err != nil || bytes.Equal(content, project.Files[name]) {
		return trusted, err
	}
	if !trusted || !usersOwn || term.InAgent() {
		return false, nil
	}
	// The seal is of what was read above, so whatever else has changed since is not trusted with it.
	project.Files[name] = content
	return true, project.Trust()
}

func (f File) rewrite(old []byte, edit func([]byte) ([]byte, error)) ([]byte, error) {
	content, err := edit(old)
	if err != nil || bytes.Equal(content, old) {
		return content, err
	}
	return content, files.Replace(f.Path, content)
}

// Values checks content as that of a settings file in this place, and returns what it sets.
func (f File) Values(content []byte) ([]Value, error) {
	s := f.defaults()
	err := s.read(f.Path, content)
	return s.Values, err
}

// Check reports what is wrong with a value of a setting in this place.
func (f File) Check(setting Setting, key Key, value any) error {
	return setting.store(f.defaults(), key, value)
}

func (f File) defaults() *Settings {
	s := defaults()
	s.inProject = f.Root != ""
	return s
}
