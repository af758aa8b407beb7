package shelf

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"kumi/util/skills/internal/skill"
)

const maxRecord = 8 << 20

// Record says where an installed skill came from, and what was installed.
type Record struct {
	Name string `json:"name"`
	// Source is a git URL or a folder, and Path the skill's folder in it.
	Source string `json:"source"`
	Path   string `json:"path"`
	// Ref is the branch, tag or commit that was asked for, if any.
	Ref    string `json:"ref,omitzero"`
	Commit string `json:"commit,omitzero"`
	// Files holds each file's digest, by its path.
	Files      map[string]string `json:"files,omitempty"`
	Executable []string          `json:"executable,omitempty"`
}

// ReadRecord returns the record of the skill that kumi installed at path, or
// nil. A link to such a skill, or a copy under another name, is the user's own.
func ReadRecord(path string) *Record {
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return nil
	}
	var record Record
	content, err := readSmall(filepath.Join(path, skill.RecordName), maxRecord, errors.ErrUnsupported)
	if err != nil || json.Unmarshal(content, &record) != nil || record.Name != filepath.Base(path) || record.Source == "" {
		return nil
	}
	return &record
}

// Record returns the skill's record, if kumi installed it.
func (e *Entry) Record() *Record {
	if !e.Folder.Own || filepath.Dir(e.Path) != e.Folder.Path {
		return nil
	}
	return ReadRecord(e.Path)
}

func (r *Record) setFiles(files []skill.File) {
	r.Files = make(map[string]string, len(files))
	for _, file := range files {
		if r.Files[file.Path], _ = skill.Digest(bytes.NewReader(file.Content)); file.Executable {
			r.Executable = append(r.Executable, file.Path)
		}
	}
}

// edits returns the files that were changed, added or deleted since the skill was installed at path.
func (r *Record) edits(path string) ([]string, error) {
	now := map[string]string{}
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && skill.IsLitter(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() && entry.Name() == ".git":
			now[name] = "the user's"
			return fs.SkipDir
		case entry.IsDir(), skill.IsLitter(entry.Name()):
			return nil
		case !entry.Type().IsRegular() || r.Files[name] == "":
			now[name] = "the user's"
			return nil
		}
		file, err := openPlain(filepath.Join(path, name))
		if err != nil {
			return err
		}
		defer file.Close()
		now[name], err = skill.Digest(file)
		return err
	})
	return differing(r.Files, now), err
}

func differing(a, b map[string]string) []string {
	both := maps.Clone(b)
	maps.Copy(both, a)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(name string) bool { return a[name] == b[name] })
}
